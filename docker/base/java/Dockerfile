ARG PARENT
FROM $PARENT
COPY toolchain /opt/java
COPY Trust.java /tmp/
ENV JAVA_HOME=/opt/java/openjdk LANG=C.UTF-8 PATH=/opt/java/openjdk/bin:$PATH
RUN ln -s lib/jvm $JAVA_HOME \
 && ln -s /opt/java/bin/mvn /opt/java/bin/gradle /usr/bin/ \
 && java /tmp/Trust.java /etc/host-ca.pem $JAVA_HOME/lib/security/cacerts \
 && rm /tmp/Trust.java \
 && mvn --version
