"""What a worklist tells an editor: its accuracy, the reasons for each article, and the pages that show them."""
