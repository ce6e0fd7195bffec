package dev.drover.cli.join;

import dev.drover.core.DroverException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The destinations of the files that {@code join --pull} writes. They are checked before the hub is changed. */
public record AgentFileOutput(Optional<CredentialOutput> kubeconfig, Optional<CredentialOutput> manifest) {
    public static AgentFileOutput prepare(@Nullable Path kubeconfig, @Nullable Path manifest, PrintWriter out) {
        AgentFileOutput files = new AgentFileOutput(
                Optional.ofNullable(kubeconfig).map(path -> CredentialOutput.at(path, out)),
                Optional.ofNullable(manifest).map(path -> CredentialOutput.at(path, out)));
        if (files.kubeconfig.map(CredentialOutput::place).equals(files.manifest.map(CredentialOutput::place))) {
            throw new DroverException("--agent-kubeconfig and --agent-manifest name the same place; give each its own");
        }
        return files;
    }

    public void write(AgentFiles files) {
        kubeconfig.ifPresent(output -> output.write(files.kubeconfig()));
        manifest.ifPresent(output -> output.write(files.manifest()));
    }

    /** Whether standard output must be kept free of messages. */
    public boolean usesStdout() {
        return kubeconfig.filter(CredentialOutput::mayBeStdout).isPresent()
                || manifest.filter(CredentialOutput::mayBeStdout).isPresent();
    }

    public String nextStep(String edge) {
        return manifest.map(output -> "on the edge, run `kubectl apply -f " + output.shellName() + "`")
                .orElseGet(() -> "on the edge, run `drover agent " + edge + " --kubeconfig "
                        + kubeconfig.orElseThrow().shellName() + " --edge-kubeconfig FILE`");
    }
}
