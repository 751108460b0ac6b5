"""A project's settings."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from annotation.models import Project
from annotation.projects import count_reopened_documents
from pas_core.relations import Layer
from pas_core.scorers.registry import SYSTEMS
from webapp.validators import (
    MAX_OWN_RELATIONS_LENGTH,
    clean_own_relations,
    clean_project_name,
    validate_relation_layers,
)

LAYER_NAMES = {
    Layer.CORE: _("Core cases (ガ ヲ ニ ガ２)"),
    Layer.CASES: _("Other cases (ト デ カラ 時間 外の関係 …)"),
    Layer.NOUNS: _("Noun relations (ノ ノ？ 修飾 トイウ)"),
    Layer.COREFERENCE: _("Coreference (= =構 =役)"),
}


class ProjectForm(forms.ModelForm):  # type: ignore[type-arg]
    layers = forms.TypedMultipleChoiceField(
        label=_("Layers"),
        help_text=_("What annotators are asked for. A document is complete when it is finished in all of them."),
        choices=[(layer.value, name) for layer, name in LAYER_NAMES.items()],
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
    )
    relations = forms.CharField(
        label=_("Relation types of your own"),
        help_text=_("Separated by spaces. One that starts with = is coreference, and any other is another case."),
        required=False,
        max_length=MAX_OWN_RELATIONS_LENGTH,
    )
    system = forms.ChoiceField(
        label=_("Model"),
        help_text=_(
            "neural is the most accurate. The others are published baselines, which need no encoder and propose "
            "only ガ, ヲ and ニ. A project keeps the one that it began with."
        ),
        choices=[("", _("The site's starter")), *zip(SYSTEMS, SYSTEMS, strict=True)],
        required=False,
    )
    target = forms.FloatField(
        label=_("Target F1"),
        help_text=_(
            "For the export with proposals. The queue plans the least work to reach it. 100 reviews everything."
        ),
        min_value=50,
        max_value=100,
    )
    double_share = forms.IntegerField(
        label=_("Documents to annotate twice, %"),
        help_text=_(
            "Drawn at random. Two people annotate each without seeing the other's work, and a reviewer decides."
        ),
        min_value=0,
        max_value=100,
    )
    unaided_share = forms.IntegerField(
        label=_("Of those, without proposals, %"),
        help_text=_("Shared proposals raise agreement, so these give the figure to publish. It applies to new draws."),
        min_value=0,
        max_value=100,
    )

    class Meta:
        model = Project
        fields = [
            "name",
            "description",
            "layers",
            "relations",
            "system",
            "target",
            "retrain_every",
            "double_share",
            "unaided_share",
        ]
        labels = {"retrain_every": _("Retrain after so many judged slots")}
        help_texts = {"retrain_every": _("A predicate has four slots in the core cases. 0 means only on request.")}
        widgets = {"description": forms.Textarea(attrs={"rows": 2})}

    def __init__(self, data: Any, instance: Project) -> None:
        initial = {"layers": [layer.value for layer in instance.layers], "relations": " ".join(instance.own_relations)}
        super().__init__(data, instance=instance, initial=initial, label_suffix="")
        self.fields["system"].disabled = instance.pk is not None

    def clean_name(self) -> str:
        return clean_project_name(self.cleaned_data["name"])

    def clean_relations(self) -> list[str]:
        return clean_own_relations(self.cleaned_data["relations"].split())

    def clean(self) -> None:
        super().clean()
        if not self.errors:
            self.instance.layer_flags = sum(set(self.cleaned_data["layers"]))
            self.instance.own_relations = self.cleaned_data["relations"]
            validate_relation_layers(self.instance, "relations")


class SettingsForm(ProjectForm):
    """A new layer makes complete documents incomplete, so it is saved only once the admin has seen how many."""

    def clean(self) -> None:
        super().clean()
        if not self.errors and "reopen" not in self.data and (count := count_reopened_documents(self.instance)):
            label = ngettext("Open %s complete document again", "Open %s complete documents again", count)
            self.fields["reopen"] = forms.BooleanField(label=label % f"{count:,}")
            self.order_fields(["reopen"])
            warning = _(
                "Nothing is saved yet. With a new layer, complete documents leave the default export and stop counting "
                "as audits until they are finished in it too. No work is lost, and taking the layer off restores them."
            )
            self.add_error(None, warning)
