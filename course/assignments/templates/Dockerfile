# What a notebook sees under --docker. Add any other library that students may use.
FROM python:3.12-slim
COPY constraints.txt *.whl /opt/kit/
RUN pip install --no-cache-dir --constraint /opt/kit/constraints.txt /opt/kit/*.whl
COPY assignments /opt/kit/assignments
ENV HOME=/tmp PYTHONPATH=/opt/kit
WORKDIR /tmp
