package dev.drover.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every program here is a script of the test's own, on a PATH that holds nothing else. */
class SandboxBackendTest {
    private static final String INSTALLS = """
            while [ "$1" != --prefix ]; do shift; done
            mkdir -p "$2/bin" && cd "$2/bin" || exit 1
            for name in etcd kube-apiserver kube-controller-manager kubectl; do touch $name; chmod +x $name; done
            """;

    @TempDir
    Path home;

    private final Map<String, String> env = new HashMap<>();
    private final List<String> progress = new ArrayList<>();
    private SandboxDirectory directory;

    @BeforeEach
    void anEmptyMachine() {
        env.putAll(Map.of("HOME", home.toString(), "PATH", home.resolve("path").toString()));
        directory = new SandboxDirectory(home.resolve("box"));
        directory.claim();
    }

    @Test
    void kubeBinOutranksThePath() throws IOException {
        for (String name : ControlPlaneBinaries.NAMES) {
            script("path/" + name, "");
            script("chosen/" + name, "");
        }
        assertThat(choose().kubectl()).isEqualTo(home.resolve("path/kubectl"));
        env.put("KUBE_BIN", home.resolve("chosen").toString());
        assertThat(choose().kubectl()).isEqualTo(home.resolve("chosen/kubectl"));
    }

    @Test
    void anIncompleteKubeBinIsAMistakeAndNotAReasonToInstall() throws IOException {
        script("chosen/kubectl", "");
        script("path/micromamba", INSTALLS);
        env.put("KUBE_BIN", home.resolve("chosen").toString());
        assertThatThrownBy(this::choose).hasMessageContaining("lacks etcd, kube-apiserver, kube-controller-manager;");
    }

    @Test
    void kubectlAloneLeadsToOneInstallationInTheCache() throws IOException {
        script("path/kubectl", "");
        script("path/conda", INSTALLS);
        assertThat(choose().kubectl()).startsWith(home.resolve(".cache/drover"));
        assertThat(choose().kubectl()).startsWith(home.resolve(".cache/drover"));
        assertThat(progress).singleElement().asString().contains("Installing", "conda");
    }

    @Test
    void anInstallationThatBrokeOffIsReportedAndNeverUsed() throws IOException {
        script("path/mamba", INSTALLS + "echo disk full; exit 1");
        assertThatThrownBy(this::choose).hasMessageContainingAll("mamba", "disk full");
        assertThatThrownBy(this::choose).hasMessageContaining("disk full");
    }

    @Test
    void aMachineWithoutKubernetesIsToldWhatToInstallEvenIfDockerRuns() throws IOException {
        script("path/docker", "exit 0");
        assertThatThrownBy(this::choose).hasMessageContainingAll("micromamba", "KUBE_BIN");
    }

    @Test
    void k3sIsRefusedWithoutTheProviderOfTheIntegrationTests() throws IOException {
        for (String name : ControlPlaneBinaries.NAMES) {
            script("path/" + name, "");
        }
        env.put("KUBE_BACKEND", "k3s");
        assertThatThrownBy(this::choose).hasMessageContainingAll("KUBE_BACKEND is 'k3s'", "unset KUBE_BACKEND");
    }

    @Test
    void aBackgroundStartThatFailsSaysWhyAndLeavesNothing() throws IOException {
        script("path/etcd", "echo $$ > '" + home.resolve("pid") + "'; exec sleep 60");
        script("path/kube-apiserver", "echo unknown flag; exit 1");
        script("path/kube-controller-manager", "");
        script("path/kubectl", "");
        BackgroundSandbox sandbox = new BackgroundSandbox(home.resolve("background"), env);

        assertThatThrownBy(() -> sandbox.up(0, ClusterVersions.of(), progress::add))
                .hasMessageContainingAll("hub-apiserver", "unknown flag");
        sandbox.abandon();

        long etcd = Long.parseLong(Files.readString(home.resolve("pid")).strip());
        assertThat(ProcessHandle.of(etcd).flatMap(process -> process.info().command()))
                .isEmpty();
        assertThat(home.resolve("background")).doesNotExist();
        assertThat(sandbox.down()).isFalse();
    }

    @Test
    void aChosenVersionIsInstalledOnceUnlessTheMachineHasIt() throws IOException {
        script("path/conda", INSTALLS);
        ServerBinaryLocator servers = serversOnThePath("1.32.3");

        assertThat(servers.find(Optional.empty()).version()).hasToString("1.32.3");
        assertThat(find(servers, "1.32.3").apiServer()).isEqualTo(home.resolve("path/kube-apiserver"));
        assertThat(progress).isEmpty();

        ControlPlaneBinaries old = find(servers, "1.29.4");
        assertThat(old.apiServer()).startsWith(home.resolve(".cache/drover/kubernetes-1.29.4"));
        assertThat(old.etcd()).isEqualTo(home.resolve("path/etcd"));
        assertThat(find(serversOnThePath("1.32.3"), "1.29.4")).isEqualTo(old);
        assertThat(progress).singleElement().asString().contains("Installing Kubernetes 1.29.4");
    }

    @Test
    void aVersionThatCannotBeInstalledIsNamed() throws IOException {
        ServerBinaryLocator servers = serversOnThePath("1.34.3");
        assertThatThrownBy(() -> find(servers, "1.29.4")).hasMessageContainingAll("1.29.4", "install micromamba");
        script("path/conda", "echo no such package; exit 1");
        assertThatThrownBy(() -> find(servers, "1.29.99"))
                .hasMessageContainingAll("Kubernetes 1.29.99", "no such package", "kubernetes-server");
    }

    private ServerBinaryLocator serversOnThePath(String version) throws IOException {
        for (String name : ControlPlaneBinaries.NAMES) {
            script("path/" + name, "echo Kubernetes v" + version);
        }
        HostEnvironment host = new HostEnvironment(env);
        return new ServerBinaryLocator(
                ControlPlaneBinaries.given(host).orElseThrow(), host, directory.servers(), progress::add);
    }

    private static ControlPlaneBinaries find(ServerBinaryLocator servers, String version) {
        return servers.find(Optional.of(KubernetesVersion.parse(version))).programs();
    }

    private SandboxBackend choose() {
        return SandboxBackend.choose(new HostEnvironment(env), directory, directory.servers(), progress::add);
    }

    private void script(String name, String body) throws IOException {
        Path file = home.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\nPATH=/usr/bin:/bin\n" + body + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
