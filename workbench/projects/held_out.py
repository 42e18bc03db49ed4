"""Putting text into a development or test set. Nothing takes it out again."""

from collections.abc import Iterable

from django.db.models import BooleanField, Exists, F, Func, OuterRef

from workbench.projects import bulk
from workbench.projects.models import HeldOut, HeldOutSet, WritingSystem


def hold(texts: Iterable[list[int]], *, task: str, writing_system: WritingSystem, split: str) -> set[int]:
    """Hold out texts, each given by its fingerprints. Returns the fingerprints of those new to the set."""
    held, _ = HeldOutSet.objects.get_or_create(task=task, writing_system=writing_system, split=split)
    wanted = {(fingerprint, index == 0) for text in texts for index, fingerprint in enumerate(text)}
    present = held.members.filter(fingerprint__in=[fingerprint for fingerprint, _ in wanted])
    new = wanted - set(present.values_list("fingerprint", "whole"))
    bulk.insert([HeldOut(set=held, fingerprint=fingerprint, whole=whole) for fingerprint, whole in new])
    return {fingerprint for fingerprint, whole in new if whole}


def among(fingerprint: str, column: str) -> Func:
    """Whether this query's `fingerprint` is in an array column of the outer query."""
    both = F(fingerprint), OuterRef(column)
    return Func(*both, template="%(expressions)s)", arg_joiner=" = ANY(", output_field=BooleanField())


def holds_any(column: str) -> Exists:
    """Whether any set holds one of the fingerprints in an array column of the outer query."""
    return Exists(HeldOut.objects.filter(among("fingerprint", column)))
