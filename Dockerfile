# One image for every service; only the command differs.
FROM python:3.11.14-slim-bookworm AS base

FROM base AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
ARG OCR=
COPY requirements/runtime.txt requirements/ocr.txt requirements/
RUN python -m venv /opt/briefwire \
 && /opt/briefwire/bin/pip install --no-deps --require-hashes -r requirements/runtime.txt \
    ${OCR:+-r requirements/ocr.txt}
COPY . .
RUN /opt/briefwire/bin/pip install --no-deps --no-build-isolation . \
 && /opt/briefwire/bin/pip uninstall --yes editables hatchling pip \
 && cp deploy/backup.py deploy/refresh.py /opt/briefwire/

FROM base
RUN useradd --uid 10001 --user-group --create-home --home-dir /var/lib/briefwire briefwire
COPY --from=build /opt/briefwire /opt/briefwire
ENV PATH=/opt/briefwire/bin:$PATH BRIEFWIRE_HOME=/var/lib/briefwire PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /var/lib/briefwire
ENTRYPOINT ["briefwire"]
CMD ["--help"]
