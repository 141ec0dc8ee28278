FROM python:3.11-slim

WORKDIR /source
COPY requirements.txt ./
RUN pip install --no-cache-dir -r requirements.txt
COPY . ./
RUN pip install --no-cache-dir --no-deps . && useradd --create-home --uid 10001 wordswarm

USER 10001
WORKDIR /home/wordswarm
ENV NUMBA_CACHE_DIR=/home/wordswarm/kernels
# For this machine's kind of processor. On another kind, a worker compiles as it starts.
RUN wordswarm compile

EXPOSE 8000
ENTRYPOINT ["wordswarm"]
CMD ["--help"]
