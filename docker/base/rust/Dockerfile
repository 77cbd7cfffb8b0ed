ARG PARENT
FROM $PARENT
COPY toolchain /opt/rust
ENV CARGO_HOME=/usr/local/cargo PATH=/usr/local/cargo/bin:$PATH
RUN install -d -m 777 $CARGO_HOME $CARGO_HOME/bin \
 && ln -s /opt/rust/bin/* $CARGO_HOME/bin/ \
 && cargo --version && rustc --version
