package dev.drover.sandbox;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** A cluster made of an API server and a controller manager, which keep their data in the fleet's etcd. */
final class ControlPlane implements Cluster {
    private static final Duration STARTING = Duration.ofMinutes(5);

    /** What tells one cluster from another. */
    record Spec(String name, KubernetesVersion version, int port, String controllers, List<String> flags) {}

    private final Spec spec;
    private final Programs programs;
    private final Folder folder;
    private final Processes processes;
    private final String token = Credentials.token();
    private final String server;
    private final String controllers;

    ControlPlane(Spec spec, Programs programs, Folder folder, Processes processes) {
        this.spec = spec;
        this.programs = programs;
        this.folder = folder;
        this.processes = processes;
        this.server = spec.name() + "-apiserver";
        this.controllers = spec.name() + "-controllers";
        Folder.write(file("tokens.csv"), token + ",admin,admin,system:masters\n");
        Folder.write(file("signing.key"), Credentials.signingKey());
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
        return folder.kubeconfig(name());
    }

    @Override
    public void stop() {
        processes.kill(server);
    }

    @Override
    public void start() {
        if (!processes.isRunning(server)) {
            // A process that was killed lets go of its port only after its memory.
            Waiting.until(Duration.ofSeconds(10), () -> Ports.isVacant(spec.port()));
            startServer();
            awaitServer();
            startControllers();
        }
    }

    @Override
    public Backup backUp() {
        Storage storage = new Storage(programs.etcd().resolveSibling("etcdctl"), folder, "/" + name() + "/");
        Map<String, byte[]> entries = storage.read();
        return () -> {
            // They would act on the restored objects from caches that are ahead of them.
            processes.kill(controllers);
            stop();
            storage.replace(entries);
            start();
        };
    }

    void startServer() {
        List<String> command = new ArrayList<>(List.of(
                programs.apiServer().toString(),
                "--etcd-servers=" + ProcessFleet.ETCD_URL,
                "--etcd-prefix=/" + name(),
                "--bind-address=" + Ports.LOOPBACK,
                "--advertise-address=" + Ports.LOOPBACK,
                "--secure-port=" + spec.port(),
                // It makes itself a certificate there, and keeps to it after a restart.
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
                server, new ProcessBuilder(command).directory(folder.state().toFile()));
    }

    /** Waits until the API server is ready, and writes the kubeconfig. */
    Admin awaitServer() {
        // The key is written after the certificate.
        await("write its certificate", () -> Files.exists(file("tls").resolve("apiserver.key")));
        URI address = URI.create("https://" + Ports.LOOPBACK + ":" + spec.port());
        try {
            byte[] certificate = Files.readAllBytes(certificate());
            Admin admin = new Admin(address, certificate, token);
            await("become ready", () -> admin.answers("/readyz") && admin.answers("/api/v1/namespaces/default"));
            if (!Files.exists(kubeconfig())) {
                Folder.write(kubeconfig(), Credentials.kubeconfig(name(), address, certificate, token));
            }
            return admin;
        } catch (IOException | GeneralSecurityException e) {
            throw new SandboxException("cannot read the certificate of " + server + ": " + e.getMessage(), e);
        }
    }

    void startControllers() {
        // One that has lived through an outage would take more than a minute to notice its end.
        processes.kill(controllers);
        processes.start(
                controllers,
                new ProcessBuilder(
                        programs.controllerManager().toString(),
                        "--kubeconfig=" + kubeconfig(),
                        "--controllers=" + spec.controllers(),
                        "--leader-elect=false",
                        "--secure-port=0",
                        "--root-ca-file=" + certificate(),
                        "--service-account-private-key-file=" + file("signing.key"),
                        "--kube-api-qps=200",
                        "--kube-api-burst=400"));
    }

    /** The controller manager serves no port, so its first piece of work is the sign that it is up. */
    void awaitControllers(Admin admin) {
        await("get its controllers going", () -> {
            requireRunning(controllers);
            return admin.answers("/api/v1/namespaces/default/serviceaccounts/default");
        });
    }

    private void await(String step, Callable<Boolean> done) {
        boolean inTime = Waiting.until(STARTING, () -> {
            requireRunning(ProcessFleet.ETCD);
            requireRunning(server);
            return done.call();
        });
        if (!inTime) {
            throw new SandboxException(name() + " did not " + step + " within " + STARTING.toMinutes() + " minutes ("
                    + processes.lastWords(server) + "); try fewer edges");
        }
    }

    private void requireRunning(String process) {
        if (!processes.isRunning(process)) {
            throw new SandboxException("the sandbox's " + process + " ended: " + processes.lastWords(process));
        }
    }

    private Path certificate() {
        return file("tls").resolve("apiserver.crt");
    }

    private Path file(String suffix) {
        return folder.state().resolve(name() + "-" + suffix);
    }
}
