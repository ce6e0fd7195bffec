package dev.drover.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** An authority, and a certificate from it for a gateway on loopback, as PEM files in one folder. */
public record GatewayCertificates(Path folder) {
    private static final String AUTHORITY = "authority";
    private static final String GATEWAY = "gateway";

    /** keytool insists on a password for its store, which is deleted at once. */
    private static final String PASSWORD = "sandbox";

    /** Makes new P-256 keys with Java's keytool, and keeps only the gateway's. The folder must not be public. */
    public static GatewayCertificates create(Path folder) {
        GatewayCertificates files = new GatewayCertificates(folder);
        Path store = folder.resolve("keys.p12");
        try {
            Files.createDirectories(folder);
            generate(store, AUTHORITY, "-ext", "bc:critical", "-ext", "ku:critical=keyCertSign");
            generate(
                    store,
                    GATEWAY,
                    "-signer",
                    AUTHORITY,
                    "-ext",
                    "eku=serverAuth",
                    "-ext",
                    "san=ip:" + Ports.LOOPBACK + ",dns:localhost");
            KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
            writePem(
                    files.authority(),
                    "CERTIFICATE",
                    keys.getCertificate(AUTHORITY).getEncoded());
            writePem(
                    files.certificate(),
                    "CERTIFICATE",
                    keys.getCertificate(GATEWAY).getEncoded());
            writePem(
                    files.key(),
                    "PRIVATE KEY",
                    keys.getKey(GATEWAY, PASSWORD.toCharArray()).getEncoded());
            Files.delete(store);
            return files;
        } catch (IOException | GeneralSecurityException e) {
            throw new SandboxException("cannot make the gateway's certificates: " + e.getMessage(), e);
        }
    }

    private static void generate(Path store, String alias, String... options) throws IOException {
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        List<String> command = new ArrayList<>(List.of(keytool, "-J-XX:TieredStopAtLevel=1", "-genkeypair"));
        command.addAll(List.of("-keyalg", "EC", "-groupname", "secp256r1", "-validity", "3650", "-startdate", "-1d"));
        command.addAll(List.of("-keystore", store.toString(), "-storepass", PASSWORD));
        command.addAll(List.of("-alias", alias, "-dname", "CN=drover-sandbox-" + alias));
        command.addAll(List.of(options));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(output.strip().replaceAll("\\s+", " "));
        }
    }

    private static void writePem(Path file, String type, byte[] der) {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        SandboxDirectory.write(file, "-----BEGIN " + type + "-----\n" + body + "\n-----END " + type + "-----\n");
    }

    public Path authority() {
        return folder.resolve("ca.crt");
    }

    public Path certificate() {
        return folder.resolve("tls.crt");
    }

    public Path key() {
        return folder.resolve("tls.key");
    }
}
