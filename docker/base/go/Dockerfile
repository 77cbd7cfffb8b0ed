ARG PARENT
FROM $PARENT
COPY toolchain /usr/local/go
ENV GOPATH=/go GOTOOLCHAIN=local PATH=/go/bin:/usr/local/go/bin:$PATH
RUN install -d -m 1777 /go /go/bin /go/src && go version
