package dev.drover.benchmark.simulator;

import dev.drover.benchmark.process.BenchProcess;
import dev.drover.sandbox.Ports;
import io.vertx.core.net.KeyCertOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;

/** Creates a CA, and the P-256 certificate for loopback that every simulated edge presents, and the gateway too. */
public record SimulatorCertificates(Path file) {
    /** The keys guard nothing but simulated data, for one run. */
    private static final String PASSWORD = "simulated";

    public static SimulatorCertificates create(Path folder) {
        SimulatorCertificates keys = new SimulatorCertificates(folder.resolve("keys.p12"));
        keys.generate("-alias", "authority", "-dname", "CN=simulator", "-ext", "bc:c");
        keys.generate(
                "-alias", "edge", "-dname", "CN=edge", "-signer", "authority", "-ext", "san=ip:" + Ports.LOOPBACK);
        return keys;
    }

    private void generate(String... options) {
        List<String> command = new ArrayList<>(List.of(BenchProcess.ofJdk("keytool"), "-J-XX:TieredStopAtLevel=1"));
        command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-groupname", "secp256r1"));
        command.addAll(List.of("-keystore", file.toString(), "-storepass", PASSWORD));
        command.addAll(List.of(options));
        new BenchProcess(new ProcessBuilder(command), file.resolveSibling("keytool.log")).awaitSuccess();
    }

    /** The authority's certificate, as PEM. */
    String authority() {
        try {
            return pem("CERTIFICATE", load().getCertificate("authority").getEncoded());
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Writes the server's certificate and its key as PEM, to the two files. */
    public void export(Path certificate, Path key) {
        try {
            Files.writeString(
                    certificate,
                    pem("CERTIFICATE", load().getCertificate("edge").getEncoded()));
            Files.writeString(
                    key,
                    pem(
                            "PRIVATE KEY",
                            load().getKey("edge", PASSWORD.toCharArray()).getEncoded()));
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String pem(String type, byte[] bytes) {
        String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes);
        return "-----BEGIN " + type + "-----\n" + text + "\n-----END " + type + "-----\n";
    }

    KeyCertOptions forServers() {
        try {
            KeyStore store = load();
            store.deleteEntry("authority");
            KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            factory.init(store, PASSWORD.toCharArray());
            return KeyCertOptions.wrap(factory);
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    private KeyStore load() throws GeneralSecurityException, IOException {
        return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    }
}
