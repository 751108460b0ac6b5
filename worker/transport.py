"""Kombu's filesystem transport, made safe against a reader that comes while a message is half written."""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4().hex}.draft")
        try:
            draft.write_text(dumps(payload), encoding="utf-8")
            draft.replace(draft.with_suffix(f".{queue}.msg"))
        finally:
            draft.unlink(missing_ok=True)  # as when the disk is full


class Transport(filesystem.Transport):
    Channel = Channel
