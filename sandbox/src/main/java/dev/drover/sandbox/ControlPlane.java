package dev.drover.sandbox;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Runs one cluster as an API server and a controller manager, which keep their data in the sandbox's shared etcd. */
final class ControlPlane implements Cluster {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(5);
    private static final SecureRandom RANDOM = new SecureRandom();

    /** The settings in which one cluster differs from another. */
    record Spec(String name, KubernetesVersion version, int port, String controllers, List<String> flags) {}

    private final Spec spec;
    private final ControlPlaneBinaries binaries;
    private final SandboxDirectory directory;
    private final ChildProcesses processes;
    private final String token = newToken();
    private final String server;
    private final String controllers;

    ControlPlane(Spec spec, ControlPlaneBinaries binaries, SandboxDirectory directory, ChildProcesses processes) {
        this.spec = spec;
        this.binaries = binaries;
        this.directory = directory;
        this.processes = processes;
        this.server = spec.name() + "-apiserver";
        this.controllers = spec.name() + "-controllers";
        SandboxDirectory.write(file("tokens.csv"), token + ",admin,admin,system:masters\n");
        SandboxDirectory.write(file("signing.key"), newSigningKey());
    }

    @Override
    public String name() {
        return spec.name();
    }

    @Override
    public String version() {
        return spec.version().toString();
    }

    @Override
    public Path kubeconfig() {
        return directory.kubeconfig(name());
    }

    @Override
    public void stop() {
        processes.kill(server);
    }

    @Override
    public void start() {
        if (!processes.isRunning(server)) {
            // A killed process releases its port only after its memory.
            ConditionWaiter.until(Duration.ofSeconds(10), () -> Ports.isVacant(spec.port()));
            startServer();
            awaitServer();
            startControllers();
        }
    }

    @Override
    public Backup backUp() {
        EtcdPrefix storage = new EtcdPrefix(binaries.etcd().resolveSibling("etcdctl"), directory, "/" + name() + "/");
        Map<String, byte[]> entries = storage.read();
        return () -> {
            // The controllers would act on the restored objects from caches that are ahead of those objects.
            processes.kill(controllers);
            stop();
            storage.replace(entries);
            start();
        };
    }

    void startServer() {
        List<String> command = new ArrayList<>(List.of(
                binaries.apiServer().toString(),
                "--etcd-servers=" + ProcessBackend.ETCD_URL,
                "--etcd-prefix=/" + name(),
                "--bind-address=" + Ports.LOOPBACK,
                "--advertise-address=" + Ports.LOOPBACK,
                "--secure-port=" + spec.port(),
                // The server generates its own certificate there, and keeps it across restarts.
                "--cert-dir=" + file("tls"),
                "--token-auth-file=" + file("tokens.csv"),
                "--anonymous-auth=false",
                "--authorization-mode=RBAC",
                "--allow-privileged=true",
                "--service-account-issuer=https://kubernetes.default.svc",
                "--service-account-key-file=" + file("signing.key"),
                "--service-account-signing-key-file=" + file("signing.key"),
                // A loopback address is not a valid endpoint for the "kubernetes" Service.
                "--endpoint-reconciler-type=none",
                // With conda-forge's etcd 3.4, this feature breaks plain watches.
                "--feature-gates=WatchList=false"));
        command.addAll(spec.flags());
        processes.start(
                server, new ProcessBuilder(command).directory(directory.state().toFile()));
    }

    /** Waits until the API server is ready, and writes the kubeconfig. */
    SandboxAdminClient awaitServer() {
        // The key is written after the certificate.
        await("write its certificate", () -> Files.exists(file("tls").resolve("apiserver.key")));
        URI address = URI.create("https://" + Ports.LOOPBACK + ":" + spec.port());
        try {
            byte[] certificate = Files.readAllBytes(certificate());
            SandboxAdminClient admin = new SandboxAdminClient(address, certificate, token);
            await("become ready", () -> admin.isOk("/readyz") && admin.isOk("/api/v1/namespaces/default"));
            if (!Files.exists(kubeconfig())) {
                SandboxDirectory.write(kubeconfig(), kubeconfigText(address, certificate));
            }
            return admin;
        } catch (IOException | GeneralSecurityException e) {
            throw new SandboxException("cannot read the certificate of " + server + ": " + e.getMessage(), e);
        }
    }

    void startControllers() {
        // A controller manager that has lived through an outage would take over a minute to notice the outage's end.
        processes.kill(controllers);
        ProcessBuilder command = new ProcessBuilder(
                binaries.controllerManager().toString(),
                "--kubeconfig=" + kubeconfig(),
                "--controllers=" + spec.controllers(),
                "--leader-elect=false",
                "--secure-port=0",
                "--root-ca-file=" + certificate(),
                "--service-account-private-key-file=" + file("signing.key"),
                "--kube-api-qps=200",
                "--kube-api-burst=400");
        processes.start(controllers, command);
    }

    /** The controller manager serves no port, so its first piece of work is the sign that it is up. */
    void awaitControllers(SandboxAdminClient admin) {
        await("get its controllers going", () -> {
            requireRunning(controllers);
            return admin.isOk("/api/v1/namespaces/default/serviceaccounts/default");
        });
    }

    private void await(String step, Callable<Boolean> done) {
        boolean inTime = ConditionWaiter.until(START_TIMEOUT, () -> {
            requireRunning(ProcessBackend.ETCD);
            requireRunning(server);
            return done.call();
        });
        if (!inTime) {
            throw new SandboxException(name() + " did not " + step + " within " + START_TIMEOUT.toMinutes()
                    + " minutes (" + processes.lastLogLine(server) + "); try fewer edges");
        }
    }

    private void requireRunning(String process) {
        if (!processes.isRunning(process)) {
            throw new SandboxException("the sandbox's " + process + " ended: " + processes.lastLogLine(process));
        }
    }

    private Path certificate() {
        return file("tls").resolve("apiserver.crt");
    }

    private Path file(String suffix) {
        return directory.state().resolve(name() + "-" + suffix);
    }

    private static String newToken() {
        byte[] bytes = new byte[32];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    /** A key to sign service account tokens with, as PEM. */
    private static String newSigningKey() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048, RANDOM);
            String body = Base64.getMimeEncoder(64, "\n".getBytes(StandardCharsets.US_ASCII))
                    .encodeToString(generator.generateKeyPair().getPrivate().getEncoded());
            return "-----BEGIN PRIVATE KEY-----\n" + body + "\n-----END PRIVATE KEY-----\n";
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java has RSA", e);
        }
    }

    private String kubeconfigText(URI address, byte[] authority) {
        return """
                apiVersion: v1
                kind: Config
                current-context: %1$s
                clusters:
                - name: %1$s
                  cluster:
                    server: %2$s
                    certificate-authority-data: %3$s
                users:
                - name: %1$s
                  user:
                    token: "%4$s"
                contexts:
                - name: %1$s
                  context:
                    cluster: %1$s
                    user: %1$s
                """.formatted(name(), address, Base64.getEncoder().encodeToString(authority), token);
    }
}
