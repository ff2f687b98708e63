# The worker's and the builder's images. infra/deploy passes the binaries as the build context `code`.
FROM public.ecr.aws/lambda/provided:al2023 AS base
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
COPY install.sh seed.sh /opt/
ENV PATH=/opt/toolchain/bin:$PATH HOME=/tmp
CMD ["bootstrap"]

FROM base AS worker
RUN /opt/install.sh worker /opt/toolchain
COPY --from=code shopwright-worker/bootstrap /var/runtime/bootstrap

FROM base AS builder
RUN /opt/install.sh builder /opt/toolchain && install -d -o 1000 /opt/seed
COPY --from=code shopwright-builder/bootstrap /var/runtime/bootstrap
# Next's build cache works only at the path where it was made, so every environment uses the same.
ENV SHOPWRIGHT_CACHE=/tmp/shopwright SHOPWRIGHT_SEED=/opt/seed
# PostgreSQL runs neither as root nor as a user with no name. Lambda's own is 993.
RUN printf '%s\n' seed:x:1000:0::/tmp:/bin/sh lambda:x:993:990::/tmp:/bin/sh >>/etc/passwd
USER 1000
RUN /opt/seed.sh /var/runtime/bootstrap
