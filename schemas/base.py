from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Something sent or stored. Readers ignore unknown fields, so adding one breaks nobody."""

    model_config = ConfigDict(frozen=True, extra="ignore", defer_build=True)
