"""Explicit SIMD vectors and raw pointers for Numba, and the decorator of the kernels that use them.

LLVM lowers a vector to the widest registers that the CPU has. Kernels written with these types compile
several times as fast as those that slice arrays and leave their loops to the vectoriser. Nothing is
bounds-checked.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import config, extending, njit, types
from numba.core import cgutils

from credflow.kernels.cache import cached_njit

_LINE = 64  # bytes
kernel: Any = partial(cached_njit, nogil=True, error_model="numpy")
# A helper is called only from kernels, and is cached as a part of them.
helper: Any = partial(njit, nogil=True, error_model="numpy", forceinline=True)
# The declared type of `intrinsic` overlooks that callers leave out the first argument.
intrinsic: Any = extending.intrinsic


def has_avx512() -> bool:
    """Return whether kernels are compiled for 32 registers of 64 bytes."""
    chosen = config.CPU_FEATURES  # type: ignore[attr-defined]
    return "+avx512f" in (binding.get_host_cpu_features().flatten() if chosen is None else chosen)


def aligned(size: int, dtype: Any = np.float64) -> np.ndarray:
    """Return an uninitialised flat array that starts on a cache line, so that no vector straddles two lines."""
    storage = np.empty(size * np.dtype(dtype).itemsize + _LINE, np.uint8)
    start = -storage.ctypes.data % _LINE
    return storage[start : start - _LINE].view(dtype)


class Vector(types.Type):
    """A SIMD vector of `lanes` numbers. Operators work lane by lane, and a scalar operand is broadcast."""

    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(name=f"Vector({dtype}, {lanes})")


@extending.register_model(Vector)
class _VectorModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.lanes))


def broadcast(builder: Any, scalar: Any, lanes: int) -> Any:
    """Emit a vector with `scalar` in every lane."""
    first = builder.insert_element(ir.VectorType(scalar.type, lanes)(None), scalar, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, lanes)(None))


def shuffled(builder: Any, vector: Any, places: Sequence[int]) -> Any:
    """Emit the lanes of `vector` at `places`."""
    return builder.shuffle_vector(vector, vector, ir.VectorType(cgutils.int32_t, len(places))(list(places)))


def _common(context: Any, *kinds: Any) -> Any:
    vectors = [kind for kind in kinds if isinstance(kind, Vector)]
    return max(vectors, key=lambda kind: kind.dtype.bitwidth) if vectors else context.unify_types(*kinds)


def _convert(context: Any, builder: Any, value: Any, kind: Any, wanted: Any) -> Any:
    if isinstance(kind, Vector):
        return value if kind == wanted else builder.fpext(value, context.get_value_type(wanted))
    if isinstance(wanted, Vector):
        return broadcast(builder, context.cast(builder, value, kind, wanted.dtype), wanted.lanes)
    return context.cast(builder, value, kind, wanted)


def lanewise(emit: Callable[..., Any]) -> Any:
    """Make an intrinsic of two vectors or scalars, whose LLVM code `emit(builder, left, right)` generates."""

    def function(typing: Any, left: Any, right: Any) -> Any:
        kind = _common(typing, left, right)

        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            first, second = values
            return emit(
                builder,
                _convert(context, builder, first, left, kind),
                _convert(context, builder, second, right, kind),
            )

        return kind(left, right), generate

    return intrinsic(function)


def _less(builder: Any, left: Any, right: Any) -> Any:
    compare = builder.icmp_signed if isinstance(left.type, ir.IntType) else builder.fcmp_ordered
    return compare("<", left, right)


# These replace `min` and `max`, which Numba would compile as separate functions, once for each type.
minimum = lanewise(lambda builder, a, b: builder.select(_less(builder, a, b), a, b))
maximum = lanewise(lambda builder, a, b: builder.select(_less(builder, b, a), a, b))


def _define_operator(function: Any, emit: Callable[..., Any], compares: bool = False) -> None:
    @extending.type_callable(function)
    def result(typing: Any) -> Any:
        def typer(left: Any, right: Any) -> Any:
            if isinstance(left, Vector) or isinstance(right, Vector):
                kind = _common(typing, left, right)
                return Vector(types.boolean, kind.lanes) if compares else kind
            return None

        return typer

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = _common(context.typing_context, *signature.args)
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_convert(context, builder, value, own, kind) for value, own in pairs))

    for operands in [(Vector, Vector), (Vector, types.Number), (types.Number, Vector)]:
        extending.lower_builtin(function, *operands)(generate)


def _arithmetic(of_integers: str, of_floats: str, builder: Any, left: Any, right: Any) -> Any:
    return getattr(builder, of_integers if isinstance(left.type.element, ir.IntType) else of_floats)(
        left, right
    )


for _name, _instruction in [("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"), ("truediv", "fdiv")]:
    for _prefix in ("", "i"):
        _define_operator(getattr(operator, _prefix + _name), partial(_arithmetic, _name, _instruction))
_define_operator(operator.and_, ir.IRBuilder.and_)
_define_operator(operator.or_, ir.IRBuilder.or_)
_define_operator(operator.lt, _less, compares=True)
_define_operator(operator.gt, lambda builder, a, b: _less(builder, b, a), compares=True)


@intrinsic
def where(typing: Any, mask: Any, if_set: Any, if_clear: Any) -> Any:
    """Take each lane from `if_set` where the comparison `mask` holds, and otherwise from `if_clear`."""
    kind = _common(typing, if_set, if_clear)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.select(
            values[0],
            _convert(context, builder, values[1], if_set, kind),
            _convert(context, builder, values[2], if_clear, kind),
        )

    return kind(mask, if_set, if_clear), generate


@intrinsic
def as_float32(_: Any, unsigned: Any) -> Any:
    kind = Vector(types.float32, unsigned.lanes)
    return kind(unsigned), lambda context, builder, _, values: builder.uitofp(
        values[0], context.get_value_type(kind)
    )


def _reduction(combine: Callable[..., Any]) -> Any:
    """Make an intrinsic that reduces a vector by combining its halves, in the same order on every CPU."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        vector = values[0]
        while half := vector.type.count // 2:
            vector = combine(builder, *(shuffled(builder, vector, range(at, at + half)) for at in (0, half)))
        return builder.extract_element(vector, cgutils.int32_t(0))

    def reduce(_: Any, vector: Any) -> Any:
        return vector.dtype(vector), generate

    return intrinsic(reduce)


total = _reduction(ir.IRBuilder.fadd)
greatest = _reduction(lambda builder, a, b: builder.select(_less(builder, b, a), a, b))


def element_address(context: Any, builder: Any, kind: Any, source: Any, offset: Any) -> Any:
    """Emit the address of an element of a pointer or of a flattened C-ordered array."""
    # Loops over vectors are wide already. Unrolling would slow down compilation, and short loops too.
    builder.function.attributes.add("optsize")
    if isinstance(kind, types.Array):
        source = builder.extract_value(source, context.data_model_manager[kind].get_field_position("data"))
    return builder.gep(source, [offset])


@intrinsic
def address(_: Any, source: Any, offset: Any) -> Any:
    """Return a pointer to an element of a pointer or of a flattened C-ordered array."""
    return types.CPointer(source.dtype)(source, types.intp), (
        lambda context, builder, _, values: element_address(context, builder, source, *values)
    )


@intrinsic
def store(_: Any, target: Any, offset: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        place = element_address(context, builder, target, values[0], values[1])
        stored = values[2]
        if vector.dtype != target.dtype:
            stored = builder.fptrunc(stored, context.get_value_type(Vector(target.dtype, vector.lanes)))
        builder.store(stored, builder.bitcast(place, stored.type.as_pointer()), align=1)

    return types.void(target, types.intp, vector), generate


@intrinsic(prefer_literal=True)
def load(_: Any, source: Any, offset: Any, lanes: Any) -> Any:
    """Load `lanes` consecutive elements as a vector. `lanes` must be a compile-time constant."""
    kind = Vector(source.dtype, lanes.literal_value)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        place = element_address(context, builder, source, values[0], values[1])
        return builder.load(builder.bitcast(place, context.get_value_type(kind).as_pointer()), align=1)

    return kind(source, types.intp, lanes), generate


@intrinsic(prefer_literal=True)
def fill(_: Any, scalar: Any, lanes: Any) -> Any:
    kind = Vector(scalar, lanes.literal_value)
    return kind(scalar, lanes), lambda context, builder, _, values: broadcast(builder, values[0], kind.lanes)


@intrinsic
def length(_: Any, items: Any) -> Any:
    """Return the length of a tuple as a compile-time constant."""
    width = types.literal(len(items))
    return width(items), lambda context, *_: context.get_constant(types.intp, width.literal_value)


@intrinsic
def prefetch(_: Any, source: Any, offset: Any) -> Any:
    """Start loading an element into the cache."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        place = builder.bitcast(element_address(context, builder, source, *values), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [place.type, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        # The flags ask for a read, into every level of the data cache.
        builder.call(function, [place, *map(cgutils.int32_t, (0, 3, 1))])

    return types.void(source, types.intp), generate


def as_integer(builder: Any, vector: Any) -> Any:
    """Emit the bits of a float64 vector as integers."""
    return builder.bitcast(vector, ir.VectorType(ir.IntType(64), vector.type.count))


def as_float(builder: Any, vector: Any) -> Any:
    return builder.bitcast(vector, ir.VectorType(ir.DoubleType(), vector.type.count))
