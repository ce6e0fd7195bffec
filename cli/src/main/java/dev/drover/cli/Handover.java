package dev.drover.cli;

import dev.drover.model.DroverException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where {@code join --pull} puts an agent's files. It is prepared before the hub is changed. */
record Handover(Optional<Outlet> kubeconfig, Optional<Outlet> manifest) {
    static Handover prepare(@Nullable Path kubeconfig, @Nullable Path manifest, PrintWriter out) {
        Handover handover = new Handover(
                Optional.ofNullable(kubeconfig).map(path -> Outlet.at(path, out)),
                Optional.ofNullable(manifest).map(path -> Outlet.at(path, out)));
        if (handover.kubeconfig.map(Outlet::place).equals(handover.manifest.map(Outlet::place))) {
            throw new DroverException("--agent-kubeconfig and --agent-manifest name the same place; give each its own");
        }
        return handover;
    }

    void write(AgentFiles files) {
        kubeconfig.ifPresent(outlet -> outlet.write(files.kubeconfig()));
        manifest.ifPresent(outlet -> outlet.write(files.manifest()));
    }

    /** Whether standard output must be kept free of messages. */
    boolean takesOutput() {
        return kubeconfig.filter(Outlet::mayBeOutput).isPresent()
                || manifest.filter(Outlet::mayBeOutput).isPresent();
    }

    String nextStep(String edge) {
        return manifest.map(outlet -> "on the edge, run `kubectl apply -f " + outlet.word() + "`")
                .orElseGet(() -> "on the edge, run `drover agent " + edge + " --kubeconfig "
                        + kubeconfig.orElseThrow().word() + " --edge-kubeconfig FILE`");
    }
}
