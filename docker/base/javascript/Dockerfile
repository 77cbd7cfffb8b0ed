ARG PARENT
FROM $PARENT
COPY toolchain /opt/javascript
RUN ln -s /opt/javascript/bin/node /opt/javascript/bin/npm /opt/javascript/bin/npx /usr/local/bin/ \
 && mkdir -p /opt/javascript/etc \
 && echo prefix=/usr/local >/opt/javascript/etc/npmrc \
 && npm --version
