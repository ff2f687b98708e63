# The worker's and the builder's images. infra/deploy passes the binaries as the build context `code`.
FROM public.ecr.aws/lambda/provided:al2023 AS base
RUN dnf install -y bzip2 gzip tar && dnf clean all
COPY install.sh /opt/install.sh
ENV PATH=/opt/toolchain/bin:$PATH HOME=/tmp
CMD ["bootstrap"]

FROM base AS worker
RUN /opt/install.sh worker /opt/toolchain
COPY --from=code shopwright-worker/bootstrap /var/runtime/bootstrap

FROM base AS builder
RUN /opt/install.sh builder /opt/toolchain
COPY --from=code shopwright-builder/bootstrap /var/runtime/bootstrap
