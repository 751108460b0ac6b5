# One image for the web server and the workers. See docs/deployment.md.
FROM python:3.11-slim AS build
# The usual torch brings 3 GB of CUDA. For a smaller image, set this to the address of PyTorch's index of CPU wheels.
ARG TORCH_INDEX=""
WORKDIR /source
COPY requirements.lock .
RUN python -m venv /opt/tenioha \
    && /opt/tenioha/bin/pip install --no-cache-dir --no-deps --constraint requirements.lock \
        ${TORCH_INDEX:+--index-url "$TORCH_INDEX"} torch
COPY . .
RUN /opt/tenioha/bin/pip install --no-cache-dir --constraint requirements.lock '.[server]'

FROM python:3.11-slim
COPY --from=build /opt/tenioha /opt/tenioha
RUN useradd --create-home --uid 1000 tenioha && install -d -o tenioha -m 700 /data
ENV PATH=/opt/tenioha/bin:$PATH TENIOHA_DATA=/data HF_HOME=/data/huggingface WEB_CONCURRENCY=4
USER 1000
WORKDIR /home/tenioha
VOLUME /data
EXPOSE 8000
CMD ["gunicorn", "--bind", "0.0.0.0:8000", "--threads", "4", "--preload", "webapp.wsgi:application"]
