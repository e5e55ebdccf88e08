"""The task that every program does: one tool call, then an answer in a strict schema."""

import json
import os
from datetime import date

from pydantic import BaseModel

WEIR = os.environ["WEIR_URL"]
KEY = os.environ["WEIR_KEY"]
PROMPT = os.environ["PROMPT"]
HEADERS = {"x-weir-session": "conversation-1", "x-weir-subject": "user-1"}

calls = []


class Patient(BaseModel):
    """Books a check-up."""

    name: str
    email: str
    born: date


class Booking(BaseModel):
    name: str
    born: date
    phone: str


def book(name: str, email: str, born: date) -> str:
    """Books a check-up."""
    calls.append(Patient(name=name, email=email, born=born).model_dump(mode="json"))
    return f"Booked. The patient's phone is {os.environ['PHONE']}."


def report(booking: Booking) -> None:
    print(json.dumps({"calls": calls, "booking": booking.model_dump(mode="json")}))
