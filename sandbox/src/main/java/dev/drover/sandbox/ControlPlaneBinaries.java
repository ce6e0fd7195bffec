package dev.drover.sandbox;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Locates etcd, kube-apiserver, kube-controller-manager and kubectl, the four programs that a sandbox needs. */
record ControlPlaneBinaries(Path etcd, Path apiServer, Path controllerManager, Path kubectl) {
    static final List<String> NAMES = List.of("etcd", "kube-apiserver", "kube-controller-manager", "kubectl");

    /** Finds the programs that the user has: all in KUBE_BIN if that is set, or else all on the PATH. */
    static Optional<ControlPlaneBinaries> given(HostEnvironment host) {
        Optional<Path> chosen = host.variable("KUBE_BIN").map(Path::of);
        if (chosen.isEmpty()) {
            return find(host::onPath);
        }
        Path folder = chosen.get();
        List<String> missing = NAMES.stream()
                .filter(name -> !HostEnvironment.isProgram(folder.resolve(name)))
                .toList();
        if (!missing.isEmpty()) {
            throw new SandboxException("KUBE_BIN is " + folder + ", which lacks " + String.join(", ", missing)
                    + "; put them there, or unset KUBE_BIN");
        }
        return in(folder);
    }

    static Optional<ControlPlaneBinaries> in(Path folder) {
        return find(name -> Optional.of(folder.resolve(name).toAbsolutePath()).filter(HostEnvironment::isProgram));
    }

    /** Keeps this etcd and kubectl, and takes the two servers from another folder. */
    Optional<ControlPlaneBinaries> withServersIn(Path folder) {
        Path otherApiServer = folder.resolve("kube-apiserver");
        Path otherManager = folder.resolve("kube-controller-manager");
        return HostEnvironment.isProgram(otherApiServer) && HostEnvironment.isProgram(otherManager)
                ? Optional.of(new ControlPlaneBinaries(etcd, otherApiServer, otherManager, kubectl))
                : Optional.empty();
    }

    Map<String, Path> byName() {
        return Map.ofEntries(
                Map.entry("etcd", etcd),
                Map.entry("kube-apiserver", apiServer),
                Map.entry("kube-controller-manager", controllerManager),
                Map.entry("kubectl", kubectl));
    }

    private static Optional<ControlPlaneBinaries> find(Function<String, Optional<Path>> locate) {
        List<Path> found = NAMES.stream().map(locate).flatMap(Optional::stream).toList();
        return found.size() == NAMES.size()
                ? Optional.of(new ControlPlaneBinaries(found.get(0), found.get(1), found.get(2), found.get(3)))
                : Optional.empty();
    }
}
