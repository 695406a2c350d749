"""Reads the fields that `research_fields` in templates/forms.html shows."""

from fastapi.responses import RedirectResponse
from starlette.datastructures import FormData, UploadFile

from briefwire.schemas.request import ResearchRequest
from briefwire.services.gateway.context import Context
from briefwire.services.gateway.receiving import receive
from briefwire.steps.policy import check_request
from briefwire.validation import validated


async def research_request(gateway: Context, form: FormData) -> ResearchRequest:
    """Stores the form's files, once the rest is known to be good. Other fields are ignored."""
    fields: dict[str, object] = {
        name: values[-1] for name in ResearchRequest.model_fields if (values := texts(form, name))
    }
    fields["topic"] = fields.get("topic", "")
    fields["sources"] = texts(form, "sources")
    lines = "\n".join(texts(form, "angles")).splitlines()
    fields["angles"] = [line for line in lines if line.strip()]
    request = validated(ResearchRequest, fields)
    if files := [f for f in form.getlist("files") if isinstance(f, UploadFile) and f.filename]:
        check_request(request, gateway.settings, request.sources, with_documents=True)
        upload, _ = await receive(gateway, files)
        request = request.model_copy(update={"documents": upload})
    return request


def texts(form: FormData, name: str) -> list[str]:
    """A field's values, less the blank ones."""
    return [v.strip() for v in form.getlist(name) if isinstance(v, str) and v.strip()]


def see_other(path: str) -> RedirectResponse:
    return RedirectResponse(path, 303)
