package dev.drover.sandbox;

import dev.drover.sandbox.ControlPlane.Spec;
import dev.drover.sandbox.ServerBinaryLocator.VersionedBinaries;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Runs a sandbox's control planes as local processes over one etcd. There are no nodes, and no container runs. */
final class ProcessBackend implements SandboxBackend {
    static final String ETCD = "etcd";

    /**
     * etcd listens on a socket file in the private folder, because it asks for no credentials. etcd wants the form of
     * host and port, and a relative name keeps clear of the limit on a socket path's length.
     */
    static final String ETCD_URL = "unix://etcd:0";

    private static final String PEER_URL = "unix://etcd-peer:0";

    /** The largest ranges that every version allows. The IPv4 one is kubeadm's default. */
    private static final String HUB_SERVICE_RANGES = "10.96.0.0/12,fd00:10:96::/108";

    private final ControlPlaneBinaries binaries;
    private final HostEnvironment host;
    private final SandboxDirectory directory;
    private final ChildProcesses processes;
    private final Consumer<String> progress;
    private final ScheduledThreadPoolExecutor statusPatchers = new ScheduledThreadPoolExecutor(0, task -> {
        Thread thread = new Thread(task, "sandbox-status");
        thread.setDaemon(true);
        return thread;
    });
    private volatile boolean endsJobs = true;

    ProcessBackend(
            ControlPlaneBinaries binaries,
            HostEnvironment host,
            SandboxDirectory directory,
            ChildProcesses processes,
            Consumer<String> progress) {
        this.binaries = binaries;
        this.host = host;
        this.directory = directory;
        this.processes = processes;
        this.progress = progress;
    }

    @Override
    public List<Cluster> start(int edges, ClusterVersions versions, List<String> hubFlags) {
        ServerBinaryLocator servers = new ServerBinaryLocator(binaries, host, processes, progress);
        List<VersionedBinaries> releases = Sandbox.clusterNames(edges).stream()
                .map(name -> servers.find(versions.find(name)))
                .toList();
        progress.accept("Starting real Kubernetes API servers on " + Ports.LOOPBACK);
        startEtcd();
        List<Integer> ports = Ports.free(edges + 1);
        List<ControlPlane> planes = new ArrayList<>();
        for (int index = 0; index <= edges; index++) {
            VersionedBinaries release = releases.get(index);
            Spec spec = spec(index, release.version(), ports.get(index), hubFlags);
            planes.add(new ControlPlane(spec, release.programs(), directory, processes));
            planes.get(index).startServer();
        }
        Map<ControlPlane, SandboxAdminClient> admins = new LinkedHashMap<>();
        for (ControlPlane plane : planes) {
            admins.put(plane, plane.awaitServer());
            plane.startControllers();
        }
        admins.forEach((plane, admin) -> {
            plane.awaitControllers(admin);
            progress.accept(plane.name() + " is ready, with Kubernetes " + plane.version());
        });
        admins.values().stream().skip(1).forEach(this::simulateNodes);
        progress.accept("No container runs here: the sandbox marks the edges' pods ready itself,"
                + " ends their Jobs and binds their claims");
        return List.copyOf(planes);
    }

    void keepJobsRunning() {
        endsJobs = false;
    }

    ControlPlaneBinaries programs() {
        return binaries;
    }

    @Override
    public Path kubectl() {
        return binaries.kubectl();
    }

    @Override
    public void close() {
        statusPatchers.shutdownNow();
    }

    private static Spec spec(int index, KubernetesVersion version, int port, List<String> hubFlags) {
        if (index > 0) {
            // Each edge has its own range, so it refuses a cluster IP that leaked from the hub, as a real edge would.
            List<String> flags = List.of("--service-cluster-ip-range=10." + (100 + index) + ".0.0/16");
            return new Spec(Sandbox.edgeName(index), version, port, ClusterFlags.edgeControllers(version), flags);
        }
        List<String> flags = new ArrayList<>(ClusterFlags.hubApiServer(version));
        flags.add("--service-cluster-ip-range=" + HUB_SERVICE_RANGES);
        flags.addAll(hubFlags);
        return new Spec(Sandbox.HUB, version, port, ClusterFlags.hubControllers(version), flags);
    }

    private void startEtcd() {
        ProcessBuilder command = new ProcessBuilder(
                binaries.etcd().toString(),
                "--data-dir=etcd-data",
                "--listen-client-urls=" + ETCD_URL,
                "--advertise-client-urls=" + ETCD_URL,
                "--listen-peer-urls=" + PEER_URL,
                "--initial-advertise-peer-urls=" + PEER_URL,
                "--initial-cluster=default=" + PEER_URL,
                // These match the chart's etcd, so that the benchmark's mailboxes fit and take the same memory.
                "--quota-backend-bytes=" + (8L << 30),
                "--snapshot-count=10000",
                // The data does not outlive the process.
                "--unsafe-no-fsync");
        // etcd reads these as flags, and they are meant for some other etcd.
        command.environment().keySet().removeIf(name -> name.startsWith("ETCD_"));
        processes.start(ETCD, command.directory(directory.state().toFile()));
    }

    private void simulateNodes(SandboxAdminClient edge) {
        String pending = "status.phase%3DPending";
        repeat(new StatusPatcher(edge, "pods", pending, pod -> StatusPatcher.podPatch(pod, endsJobs, Instant.now())));
        repeat(new StatusPatcher(edge, "persistentvolumeclaims", "", StatusPatcher::claimPatch));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The patcher runs until close(), and handles its own failures.
    private void repeat(StatusPatcher patcher) {
        // Each patcher needs a thread, since it blocks on its own watch.
        statusPatchers.setCorePoolSize(statusPatchers.getCorePoolSize() + 1);
        statusPatchers.scheduleWithFixedDelay(patcher, 0, 300, TimeUnit.MILLISECONDS);
    }
}
