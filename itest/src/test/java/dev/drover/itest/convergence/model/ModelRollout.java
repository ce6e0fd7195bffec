package dev.drover.itest.convergence.model;

import java.util.Optional;
import java.util.StringJoiner;

/**
 * Models a policy's {@code rollout} and {@code after}, which make its copies wait.
 *
 * @param after the name of a policy, which need not exist; or empty
 * @param canary the selector of the one listed wave, if there is one
 * @param slots {@code maxInFlight}, or {@link ModelPolicy#EVERY} if the policy does not set it
 */
public record ModelRollout(String after, Optional<ModelSelector> canary, int slots, boolean soaks, boolean hasWindow) {
    public static final ModelRollout NONE = new ModelRollout("", Optional.empty(), ModelPolicy.EVERY, false, false);

    public boolean rollsOut() {
        return canary.isPresent() || slots != ModelPolicy.EVERY || hasWindow;
    }

    public boolean isClosedFor(ModelEdge edge) {
        return hasWindow && !edge.isInWindow();
    }

    /** Whether an edge is in the wave that comes after the canaries. */
    public boolean isLate(ModelEdge edge) {
        return canary.filter(wave -> !wave.matches(edge.labels())).isPresent();
    }

    String rolloutYaml() {
        StringJoiner fields = new StringJoiner(", ", "rollout: {", "}");
        canary.ifPresent(wave -> fields.add("waves: [" + wave.yaml() + "]"));
        if (slots != ModelPolicy.EVERY) {
            fields.add("maxInFlight: " + slots);
        }
        if (hasWindow) {
            fields.add(TestWindow.YAML);
        }
        return fields.add("soak: " + (soaks ? "500ms" : "0s")).toString();
    }
}
