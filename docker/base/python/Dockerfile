FROM scratch
ADD debian.tar /
COPY host-ca.pem /etc/host-ca.pem
ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    PIP_CERT=/etc/host-ca.pem \
    NODE_EXTRA_CA_CERTS=/etc/host-ca.pem \
    CARGO_HTTP_CAINFO=/etc/host-ca.pem \
    GIT_SSL_CAINFO=/etc/host-ca.pem \
    SSL_CERT_FILE=/etc/host-ca.pem
CMD ["bash"]
