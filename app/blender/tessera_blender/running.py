"""What all the actions share: running their jobs with progress and cancel, and putting the results in the scene."""

# mypy: disable-error-code=valid-type

import tempfile
from pathlib import Path
from typing import Any

import bpy

from .jobs import Job
from .preferences import find_program
from .program import Failure, Run
from .receiving import redirect

NAVIGATION = {
    "MIDDLEMOUSE",
    "WHEELUPMOUSE",
    "WHEELDOWNMOUSE",
    "TRACKPADPAN",
    "TRACKPADZOOM",
    "MOUSEMOVE",
    "NDOF_MOTION",
}
# The program's messages name its options.
LABELS = {
    "--budget": "Ratio",
    "--crease-angle": "Crease Angle",
    "--lock-borders": "Lock Borders",
    "--max-error": "Max Error",
    "--unwrap": "Always Unwrap",
}


def selected_meshes(context: bpy.types.Context) -> list[bpy.types.Object]:
    return [each for each in context.selected_objects if each.type == "MESH"]


class Action:
    """A mix-in for operators. The scene changes only once every job has ended well, in one undo step."""

    bl_label: str
    bl_options = {"UNDO"}
    layout: bpy.types.UILayout
    report: Any

    hide_original: bpy.props.BoolProperty(
        name="Hide Original", description="Hide the original objects, in the viewport and in renders", default=True
    )
    # A script waits for the result, and a user gets the interface back.
    is_modal: bpy.props.BoolProperty(options={"HIDDEN", "SKIP_SAVE"})

    def jobs(self, context: bpy.types.Context) -> list[Job]:
        raise NotImplementedError

    def draw_options(self, context: bpy.types.Context) -> None:
        raise NotImplementedError

    @classmethod
    def poll(cls: Any, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a mesh, in Object Mode")
        return bool(context.mode == "OBJECT" and selected_meshes(context))

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        self.draw_options(context)
        self.layout.prop(self, "hide_original")

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> Any:
        self.is_modal = True
        return context.window_manager.invoke_props_dialog(self, width=340)

    def execute(self, context: bpy.types.Context) -> set[str]:
        self._folder = tempfile.TemporaryDirectory(prefix="tessera-")
        self._run: Run | None = None
        self._timer = None
        self._reports: list[dict[str, Any]] = []
        try:
            self._program = find_program(context)
            context.view_layer.update()
            self._jobs = self.jobs(context)
        except Failure as failure:
            return self._fail(context, failure)
        status = self._step(context)
        while status == {"RUNNING_MODAL"} and not self.is_modal:
            status = self._step(context)
        if status == {"RUNNING_MODAL"}:
            self._timer = context.window_manager.event_timer_add(0.1, window=context.window)
            context.window_manager.progress_begin(0, 100)
            context.window_manager.modal_handler_add(self)
        return status

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        assert self._run
        if event.type == "ESC" and event.value == "PRESS":
            self.cancel(context)
            self.report({"INFO"}, f"{self.bl_label} was cancelled.")
            return {"CANCELLED"}
        if event.type != "TIMER":
            # An edit or an undo could take away the objects that the results are for.
            return {"PASS_THROUGH"} if event.type in NAVIGATION else {"RUNNING_MODAL"}
        if self._run.has_ended():
            return self._step(context)
        name = self._jobs[len(self._reports)].sources[0].name
        context.workspace.status_text_set(
            f"{self.bl_label} {name}: {self._run.phase} {self._run.percent}%. Esc cancels."
        )
        context.window_manager.progress_update((100 * len(self._reports) + self._run.percent) // len(self._jobs))
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        """Blender also calls this for a dialog that is dismissed, and when a file is closed during the work."""
        if not hasattr(self, "_folder"):
            return
        if self._run:
            self._run.cancel()
        self._folder.cleanup()
        if self._timer:
            context.window_manager.event_timer_remove(self._timer)
            context.window_manager.progress_end()
            context.workspace.status_text_set(None)

    def _folder_of(self, job: int) -> Path:
        return Path(self._folder.name, str(job))

    def _step(self, context: bpy.types.Context) -> set[str]:
        """Waits for the job that is running, and then starts the next or finishes."""
        try:
            if self._run:
                self._reports.append(self._run.report())
            if len(self._reports) < len(self._jobs):
                folder = self._folder_of(len(self._reports))
                folder.mkdir()
                self._run = Run(self._program, self._jobs[len(self._reports)].send(folder), folder)
                return {"RUNNING_MODAL"}
            self._finish(context)
        except (Failure, OSError) as failure:
            return self._fail(context, failure)
        except BaseException:
            self.cancel(context)
            raise
        self.cancel(context)
        return {"FINISHED"}

    def _fail(self, context: bpy.types.Context, failure: Exception) -> set[str]:
        self.cancel(context)
        self.report({"ERROR"}, _reworded(str(failure)))
        return {"CANCELLED"}

    def _finish(self, context: bpy.types.Context) -> None:
        active = context.view_layer.objects.active
        for each in context.selected_objects:
            each.select_set(False)
        levels: dict[int, dict[bpy.types.Object, bpy.types.Object]] = {}
        for index, (job, report) in enumerate(zip(self._jobs, self._reports, strict=True)):
            for level, objects in enumerate(job.receive(self._folder_of(index), report)):
                levels.setdefault(level, {}).update(zip(job.sources, objects, strict=True))
        for level, made_from in levels.items():
            redirect(made_from)
            for source, made in made_from.items():
                _link_beside(source, made, context.scene)
                # The copy of an original that an earlier action has hidden would not be rendered.
                _set_hidden(made, level > 0)
                made.select_set(level == 0)
        context.view_layer.objects.active = levels[0].get(active, active)
        for job in self._jobs if self.hide_original else []:
            for source in [*job.sources, *job.fine]:
                _set_hidden(source, True)
        self.report({"INFO"}, _summary(self._reports))
        texts = [
            text
            for job, report in zip(self._jobs, self._reports, strict=True)
            for text in job.warnings + report["warnings"]
        ]
        for text in dict.fromkeys(texts):
            self.report({"WARNING"}, _reworded(text))


def _reworded(text: str) -> str:
    for option, label in LABELS.items():
        text = text.replace(option, label)
    return text


def _link_beside(source: bpy.types.Object, made: bpy.types.Object, scene: bpy.types.Scene) -> None:
    """A collection from a library takes no new objects."""
    for each in {scene.collection if own.library or own.override_library else own for own in source.users_collection}:
        each.objects.link(made)


def _set_hidden(target: bpy.types.Object, is_hidden: bool) -> None:
    target.hide_set(is_hidden)
    target.hide_render = is_hidden


def _summary(reports: list[dict[str, Any]]) -> str:
    if len(reports) == 1 and "lods" in reports[0]:
        return "Made levels of " + " / ".join(f"{level['triangles']:,}" for level in reports[0]["lods"]) + " triangles."
    text = f"Made {sum(report['triangles'] for report in reports):,} triangles"
    errors = [report["max_error"] for report in reports if "rms_error" in report]
    return text + (f", within {max(errors):.3g} of the original." if errors else ".")
