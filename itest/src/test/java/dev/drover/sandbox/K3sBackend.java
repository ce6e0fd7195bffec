package dev.drover.sandbox;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports.Binding;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.k3s.K3sContainer;
import org.testcontainers.utility.DockerImageName;

/**
 * Runs each cluster of a sandbox as a k3s container, when the tests run with {@code KUBE_BACKEND=k3s}. The edges have a
 * node, and really run their pods. The class is in the sandbox's package to implement the sandbox's private interface.
 */
final class K3sBackend implements SandboxBackend {
    private static final int API_PORT = 6443;

    /** Is named in {@code META-INF/services}, where {@link SandboxBackend} finds it. */
    public static final class Provider implements K3sProvider {
        @Override
        public SandboxBackend create(
                HostEnvironment host, SandboxDirectory directory, ChildProcesses processes, Consumer<String> progress) {
            host.onPath("docker")
                    .map(docker -> processes.start("docker-info", new ProcessBuilder(docker.toString(), "info")))
                    .filter(process -> ConditionWaiter.until(Duration.ofSeconds(30), () -> !process.isAlive()))
                    .filter(process -> process.exitValue() == 0)
                    .orElseThrow(() -> new SandboxException(
                            "KUBE_BACKEND is k3s, but Docker does not answer; start it, or unset KUBE_BACKEND"));
            return new K3sBackend(host, directory, progress);
        }
    }

    private final HostEnvironment host;
    private final SandboxDirectory directory;
    private final Consumer<String> progress;
    private final List<K3sContainer> containers = new CopyOnWriteArrayList<>();

    K3sBackend(HostEnvironment host, SandboxDirectory directory, Consumer<String> progress) {
        this.host = host;
        this.directory = directory;
        this.progress = progress;
    }

    @Override
    public List<Cluster> start(int edges, ClusterVersions versions, List<String> hubFlags) {
        KubernetesVersion hubVersion = versions.find(Sandbox.HUB).orElse(KubernetesVersion.DEFAULT);
        List<String> hub = new ArrayList<>(List.of(
                "--disable-agent",
                "--disable=coredns,servicelb,local-storage",
                "--kube-controller-manager-arg=controllers=" + ClusterFlags.hubControllers(hubVersion)));
        ClusterFlags.hubApiServer(hubVersion).forEach(flag -> hub.add(apiServerArgument(flag)));
        hubFlags.forEach(flag -> hub.add(apiServerArgument(flag)));
        List<Cluster> clusters = new ArrayList<>(List.of(run(Sandbox.HUB, hubVersion, hub)));
        for (int index = 1; index <= edges; index++) {
            String name = Sandbox.edgeName(index);
            clusters.add(run(name, versions.find(name).orElse(KubernetesVersion.DEFAULT), List.of()));
        }
        return List.copyOf(clusters);
    }

    @Override
    public Path kubectl() {
        return host.onPath("kubectl").orElse(Path.of("kubectl"));
    }

    @Override
    public void close() {
        containers.forEach(K3sContainer::stop);
    }

    private static String apiServerArgument(String flag) {
        return "--kube-apiserver-arg=" + flag.replaceFirst("^--", "");
    }

    private Cluster run(String name, KubernetesVersion version, List<String> flags) {
        String image = "rancher/k3s:v" + version + "-k3s1";
        progress.accept("Starting " + image + " in Docker");
        List<String> command = new ArrayList<>(List.of("server", "--disable=traefik,metrics-server"));
        command.addAll(flags);
        K3sContainer container = new K3sContainer(DockerImageName.parse(image));
        containers.add(container);
        container.setCommand(command.toArray(String[]::new));
        container.setExposedPorts(List.of(API_PORT));
        // Docker would publish the port on every interface.
        container.withCreateContainerCmdModifier(create -> Objects.requireNonNull(create.getHostConfig())
                .withPortBindings(new PortBinding(Binding.bindIp(Ports.LOOPBACK), ExposedPort.tcp(API_PORT))));
        container.setWaitStrategy(
                Wait.forSuccessfulCommand("kubectl get --raw /readyz").withStartupTimeout(Duration.ofMinutes(5)));
        try {
            container.start();
        } catch (RuntimeException e) {
            throw new SandboxException(
                    "k3s did not start in Docker (" + e.getMessage() + "); unset KUBE_BACKEND to do without Docker", e);
        }
        SandboxDirectory.write(directory.kubeconfig(name), container.getKubeConfigYaml());
        progress.accept(name + " is ready");
        return new Container(name, version.toString(), directory.kubeconfig(name), container);
    }

    /** One cluster. An outage pauses its container, since a restarted container would get another port. */
    private record Container(String name, String version, Path kubeconfig, K3sContainer k3s) implements Cluster {
        @Override
        public void stop() {
            if (!isFrozen()) {
                k3s.getDockerClient().pauseContainerCmd(k3s.getContainerId()).exec();
            }
        }

        @Override
        public void start() {
            if (isFrozen()) {
                k3s.getDockerClient().unpauseContainerCmd(k3s.getContainerId()).exec();
            }
        }

        @Override
        public Backup backUp() {
            throw new SandboxException("a k3s sandbox takes no backups; unset KUBE_BACKEND to do without Docker");
        }

        private boolean isFrozen() {
            return Boolean.TRUE.equals(k3s.getCurrentContainerInfo().getState().getPaused());
        }
    }
}
