package dev.drover.itest.convergence.model;

import java.util.Optional;
import java.util.StringJoiner;

/**
 * What a policy's copies wait for.
 *
 * @param after the name of a policy, which need not exist; or empty
 * @param canary the one listed wave, if there is one
 * @param slots {@link ModelPolicy#EVERY} where it is left out
 */
public record ModelRollout(String after, Optional<ModelSelector> canary, int slots, boolean soaks) {
    public static final ModelRollout NONE = new ModelRollout("", Optional.empty(), ModelPolicy.EVERY, false);

    public boolean rollsOut() {
        return canary.isPresent() || slots != ModelPolicy.EVERY;
    }

    /** Whether an edge is in the wave that comes after the canaries. */
    public boolean isLate(ModelEdge edge) {
        return canary.filter(wave -> !wave.matches(edge.labels())).isPresent();
    }

    String rolloutYaml() {
        StringJoiner rollout = new StringJoiner(", ", "rollout: {", "}");
        canary.ifPresent(wave -> rollout.add("waves: [" + wave.yaml() + "]"));
        if (slots != ModelPolicy.EVERY) {
            rollout.add("maxInFlight: " + slots);
        }
        return rollout.add("soak: " + (soaks ? "500ms" : "0s")).toString();
    }
}
