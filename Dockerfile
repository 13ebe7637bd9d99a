# One image for every service: `docker run IMAGE serve table`.
# It runs as an unprivileged user, and writes only to /tmp and to the folder of backups.

FROM python:3.11.13-slim-trixie AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
RUN python -m venv /opt/trickhall
COPY requirements.txt ./
RUN /opt/trickhall/bin/pip install --no-deps --only-binary :all: -r requirements.txt
COPY pyproject.toml README.md ./
COPY src src
COPY services services
RUN /opt/trickhall/bin/pip install --no-deps . && /opt/trickhall/bin/pip check

FROM python:3.11.13-slim-trixie
# For backups. Its pg_dump, version 17, reads PostgreSQL 15 to 17.
RUN apt-get update && apt-get install -y --no-install-recommends postgresql-client \
    && rm -r /var/lib/apt/lists/*
COPY --from=build /opt/trickhall /opt/trickhall
ENV PATH=/opt/trickhall/bin:$PATH \
    HOME=/tmp \
    NUMBA_CACHE_DIR=/tmp/numba \
    PYTHONDONTWRITEBYTECODE=1 \
    PYTHONUNBUFFERED=1 \
    TRICKHALL_LISTEN=0.0.0.0:7420 \
    TRICKHALL_WEB_LISTEN=0.0.0.0:7421 \
    TRICKHALL_SECRETS=/etc/trickhall
USER 10001:10001
EXPOSE 7420 7421
ENTRYPOINT ["trickhall"]
CMD ["--help"]
