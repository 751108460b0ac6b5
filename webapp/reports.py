"""The sentences in which pages and commands tell what a job did."""

from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop, ngettext

from annotation.corpus.report import Report, listed
from pas_core.corpus.meaning import Reason
from pas_core.corpus.sidecar import SIDECAR
from pas_core.corpus.skipped import SkippedGroup, SkipReason
from webapp.refusals import told_place

# For the translators: the reasons of pas_core.corpus.meaning, which cannot import Django.
gettext_noop("as asked")
gettext_noop("slot by slot, as the sidecar says")
gettext_noop("as Tenioha's mark in the headers says")
gettext_noop("they are KWJA's output")
gettext_noop("they are KNP's output")
gettext_noop("they have tags")
gettext_noop("their tags cover only some layers")
gettext_noop("only their first sentence has tags")
# And the stages that scorers report.
gettext_noop("Downloading the encoder")
gettext_noop("Loading the encoder")
gettext_noop("Encoding the text")
gettext_noop("Reading the text")
gettext_noop("Parsing the text")
gettext_noop("Training")

_SKIP_REASONS = {
    SkipReason.FILE_TYPE: gettext_lazy("not a type that is read"),
    SkipReason.NESTED_ARCHIVE: gettext_lazy("an archive inside a folder or archive is not unpacked"),
    SkipReason.LINK: gettext_lazy("a link is not followed"),
    SkipReason.BESIDE_KNP: gettext_lazy("only KNP is read where there is a “knp” folder"),
    SkipReason.SUPERSEDED_LIST: gettext_lazy("the lists in split_for_pas are used instead"),
    SkipReason.NO_DOCUMENTS: gettext_lazy("empty file"),
    SkipReason.HIDDEN: gettext_lazy("hidden file"),
}


def _numbers(values: dict[str, Any]) -> dict[str, Any]:
    return {key: f"{value:,}" if isinstance(value, int) else value for key, value in values.items()}


def import_lines(report: dict[str, Any]) -> list[str]:
    report = Report().as_json() | report  # a report that an earlier release stored lacks the newer keys
    amounts = {
        "documents": ngettext("%s document", "%s documents", report["documents"]),
        "sentences": ngettext("%s sentence", "%s sentences", report["sentences"]),
        "base_phrases": ngettext("%s base phrase", "%s base phrases", report["base_phrases"]),
        "rels": ngettext("%s rel tag", "%s rel tags", report["rels"]),
    }
    read = _("Read %(documents)s, %(sentences)s, %(base_phrases)s and %(rels)s.")
    lines = [read % {key: amount % f"{report[key]:,}" for key, amount in amounts.items()}]
    for decided in report["decided"]:
        if decided["reason"] == Reason.NO_TAGS:
            lines.append(_("Added %(documents)s with no tags, so every slot is unjudged.") % _numbers(decided))
        else:
            values = _numbers({**decided, "reason": _(decided["reason"])})
            lines.append(_("Added %(documents)s as “%(rels)s”: %(reason)s.") % values)
    lines += _format_tag_coverage(report)
    if report["splits"]:
        counts = ", ".join(f"{split} {count:,}" for split, count in report["splits"].items())
        lines.append(_("The corpus's own split is kept (%s). No model is trained on dev, test or heldout.") % counts)
    notes = {
        "already_there": _("%(already_there)s were in the project already, and are unchanged."),
        "unused_sidecar_records": _(
            "%(unused_sidecar_records)s of those came without their sidecar. "
            "To get their judgements, undo their import and import them again with it."
        ),
        "evaluation": _("%(evaluation)s were drawn at random for evaluation: no model is trained on them."),
        "reserved": _(
            "%(reserved)s are evaluation documents because their texts are in dev or test, or were held out before: "
            "no model is trained on them."
        ),
        "split_conflicts": _(
            "%(split_conflicts)s are not in their listed split, because their text is held out in another."
        ),
        "split_already_trained": _(
            "Existing models were trained on %(split_already_trained)s of the held-out documents. "
            "Retrain before you report a score on them."
        ),
        "split_ids_not_found": _(
            "%(split_ids_not_found)s ids in the dev, test and heldout lists match no document of this import."
        ),
        "unfit": _("%(unfit)s were flagged as unfit before their export, and still are."),
        "dangling_rels": _("%(dangling_rels)s rel tags name no phrase of their document. They are kept as written."),
        "changed_since_sidecar": _(
            "%(changed_since_sidecar)s changed after their export, so the sidecar was not used."
        ),
        "ids_not_found": _("%(ids_not_found)s listed ids were not found."),
    }
    lines += [note % _numbers(report) for key, note in notes.items() if report[key]]
    for rels, count in report["already_there_as"].items():
        note = _("%(count)s of those stay “%(rels)s”. To change that, undo their import and import them again.")
        lines.append(note % _numbers({"count": count, "rels": rels}))
    if report["duplicates"]:
        pairs = ", ".join(" = ".join(pair) for pair in report["duplicate_pairs"])
        note = _(
            "%(count)s have the same text as another document: %(pairs)s. “Duplicate texts” in Documents lists all."
        )
        lines.append(note % _numbers({"count": report["duplicates"], "pairs": pairs}))
    if report["empty"]:
        lines.append(empty_line(report["empty"], report["first_empty"]))
    if report["conflicts"]:
        lines.append(
            _("Skipped, because the project has other contents under their ids: %s.") % listed(report["conflicts"])
        )
    return lines + format_skipped_files(report["skipped_files"])


def _format_tag_coverage(report: dict[str, Any]) -> list[str]:
    lines = []
    if report["unannotated_layers"]:
        counts = ", ".join(f"{layer} {count:,}" for layer, count in report["unannotated_layers"].items())
        note = _(
            "Layers that were evidently not annotated stay unjudged (documents: %s). "
            "If a missing tag does mean no argument, undo the import and import the tags as “gold”."
        )
        lines.append(note % counts)
    if report["first_sentence_only"]:
        names = _join_names(report["first_sentence_only_ids"], report["first_sentence_only"])
        lines.append(_("Documents with tags in their first sentence alone: %s.") % names)
    if any(decided["reason"] == Reason.MARK for decided in report["decided"]):
        note = _(
            "If the marked documents come from an export, import %s with them. "
            "Without it, judgements in unfinished layers may come back as proposals or as unjudged."
        )
        lines.append(note % SIDECAR)
    return lines


def format_skipped_files(groups: list[SkippedGroup]) -> list[str]:
    return [
        _("Skipped (%(reason)s): %(names)s")
        % {"reason": _SKIP_REASONS[SkipReason(group["reason"])], "names": _join_names(group["names"], group["count"])}
        for group in groups
    ]


def _join_names(names: list[str], total_count: int) -> str:
    """Join `names`, which are the first of `total_count`."""
    if total_count == len(names):
        return ", ".join(names)
    return _("%(names)s and %(count)s more") % _numbers({"names": ", ".join(names), "count": total_count - len(names)})


def empty_line(count: int, first: list[str]) -> str:
    line = ngettext(
        "%(count)s row or file had no text: %(places)s", "%(count)s rows or files had no text: %(places)s", count
    )
    return line % _numbers({"count": count, "places": "; ".join(map(told_place, first))})


def export_lines(result: dict[str, Any]) -> list[str]:
    lines = [
        ngettext("Exported %s document.", "Exported %s documents.", result["documents"]) % f"{result['documents']:,}"
    ]
    if result["left_out"]:
        note = _("Left out %(left_out)s that are not complete in the project's layers, or are flagged as unfit.")
        lines.append(note % _numbers(result))
    return lines


def retrain_lines(result: dict[str, Any]) -> list[str]:
    learned = _(
        "Version %(version)s learned from %(judgements)s judgements in %(documents)s documents, "
        "of which %(imported_documents)s came with labels."
    )
    lines = [learned % _numbers({"version": result["version"], **result["learned"]})]
    if scores := result["scores"]:
        values = {"count": scores["documents"], "new": scores["new"]["total"], "old": scores["previous"]["total"]}
        lines.append(
            _("F1 on %(count)s evaluation documents: %(new)s, where the model before it has %(old)s.") % values
        )
    if result["live"]:
        lines.append(_("It is live."))
    elif result["gate"]["passes"]:
        lines.append(_("It is not live, because another version is pinned."))
    else:
        lines.append(_("It is not live, because it did not pass the gate. The Models page says why."))
    return lines


def backup_contents(manifest: dict[str, Any]) -> str:
    tables = {"projects": "Project", "documents": "Document", "judgements": "Judgement"}
    counts = [f"{name}: {manifest['tables'][f'annotation.{table}']['rows']:,}" for name, table in tables.items()]
    return f"the site as of {manifest['created_at'][:19]} UTC ({', '.join(counts)}, files: {len(manifest['files']):,})"
