"""An audit's estimate of precision against the size of the selection, with the cut marked."""

from pathlib import Path

from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from credflow.certification.certificate import Certificate
from credflow.certification.report import PrecisionCurve
from credflow.certification.target import percent
from credflow.plots.style import COLOURS, GUIDE, panels, styled


def save_precision_by_size(curve: PrecisionCurve, certificate: Certificate, path: Path) -> None:
    """Draw the curve as far as a few times the selection, beyond which it has few labels behind it."""
    with styled():
        figure, (axes,) = panels()
        widest = min(certificate.items, max(3 * certificate.selected, 20))
        shown = slice(int((curve.size < widest).sum()) + 1)
        size = curve.size[shown]
        axes.fill_between(size, curve.low[shown], curve.high[shown], alpha=0.2, linewidth=0, label="80% band")
        axes.plot(size, curve.estimate[shown], marker="o" if len(size) == 1 else "", label="estimate")
        if certificate.verified:
            axes.plot([0, certificate.verified], [1, 1], color=COLOURS[2], label="verified items")
        if certificate.precision:
            axes.axhline(certificate.precision, **GUIDE, label=f"target, {percent(certificate.precision)}")
        axes.axvline(certificate.selected, color=COLOURS[5], label=f"cut, {certificate.selected:,} items")
        axes.set(
            title=f"An estimate: only the cut is certified, with {percent(certificate.confidence)} confidence",
            xlabel="Items selected: the verified ones, then unlabelled ones by score",
            ylabel="Precision",
            xlim=(0, 1.02 * widest),
        )
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.legend(loc="lower left")
        figure.savefig(path)
