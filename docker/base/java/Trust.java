import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;

/** Turns a PEM bundle into a trust store. keytool would take one process for each certificate. */
class Trust {
    public static void main(String[] paths) throws Exception {
        var store = KeyStore.getInstance("JKS");
        store.load(null, null);
        var factory = CertificateFactory.getInstance("X.509");
        for (var certificate : factory.generateCertificates(new FileInputStream(paths[0]))) {
            store.setCertificateEntry("authority-" + store.size(), certificate);
        }
        try (var out = new FileOutputStream(paths[1])) {
            store.store(out, "changeit".toCharArray());
        }
    }
}
