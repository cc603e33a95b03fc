FROM python:3.12-slim
COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[postgres]" \
    && rm -r /src \
    && useradd --system --uid 10001 --home-dir /data --create-home fantan
USER fantan
WORKDIR /data
VOLUME /data
# The expert's compiled kernels are kept with the data, so that only the first start compiles them.
ENV HEALTH_PORT=8080 NUMBA_CACHE_DIR=/data/.cache PYTHONUNBUFFERED=1
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import os, urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:%s/healthz' % os.environ['HEALTH_PORT'], timeout=5)"]
ENTRYPOINT ["fantan"]
