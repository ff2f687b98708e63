"""Starts ministack, with one mend: it hands a streamed answer on as a JSON string, where Lambda hands on its bytes."""

import json

from ministack.app import main
from ministack.services import lambda_svc

frame = lambda_svc._build_response_stream


def frame_as_streamed(payload: bytes, *rest: object) -> bytes:
    return frame(json.loads(payload).encode() if payload.startswith(b'"') else payload, *rest)


lambda_svc._build_response_stream = frame_as_streamed
main()
