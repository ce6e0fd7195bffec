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

/** Creates a CA, and the certificate for loopback that every simulated edge, or the gateway, presents. */
public record SimulatorCertificates(Path file) {
    /** The keys guard nothing but simulated data, for one run. */
    private static final String PASSWORD = "simulated";

    /** With P-256 keys. */
    static SimulatorCertificates forEdges(Path folder) {
        return create(folder, List.of("-keyalg", "EC", "-groupname", "secp256r1"));
    }

    /** With RSA keys of 2,048 bits, as the chart makes them. */
    public static SimulatorCertificates forGateway(Path folder) {
        return create(folder, List.of("-keyalg", "RSA", "-keysize", "2048"));
    }

    private static SimulatorCertificates create(Path folder, List<String> key) {
        SimulatorCertificates keys = new SimulatorCertificates(folder.resolve("keys.p12"));
        keys.generate(key, "-alias", "authority", "-dname", "CN=simulator", "-ext", "bc:c");
        keys.generate(
                key, "-alias", "edge", "-dname", "CN=edge", "-signer", "authority", "-ext", "san=ip:" + Ports.LOOPBACK);
        return keys;
    }

    private void generate(List<String> key, String... options) {
        List<String> command = new ArrayList<>(List.of(BenchProcess.ofJdk("keytool"), "-J-XX:TieredStopAtLevel=1"));
        command.add("-genkeypair");
        command.addAll(key);
        command.addAll(List.of("-keystore", file.toString(), "-storepass", PASSWORD));
        command.addAll(List.of(options));
        new BenchProcess(new ProcessBuilder(command), file.resolveSibling("keytool.log")).awaitSuccess();
    }

    /** The authority's certificate, as PEM. */
    public String authority() {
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
