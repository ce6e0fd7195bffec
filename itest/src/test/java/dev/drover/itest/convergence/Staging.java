package dev.drover.itest.convergence;

import java.util.Optional;
import java.util.StringJoiner;

/**
 * What a policy's copies wait for.
 *
 * @param after the name of a policy, which need not exist; or empty
 * @param canary the one listed wave, if there is one
 * @param slots {@link Policy#EVERY} where it is left out
 */
record Staging(String after, Optional<Selector> canary, int slots, boolean soaks) {
    static final Staging NONE = new Staging("", Optional.empty(), Policy.EVERY, false);

    boolean rollsOut() {
        return canary.isPresent() || slots != Policy.EVERY;
    }

    /** Whether an edge is in the wave that comes after the canaries. */
    boolean isLate(Edge edge) {
        return canary.filter(wave -> !wave.matches(edge.labels())).isPresent();
    }

    String rolloutYaml() {
        StringJoiner rollout = new StringJoiner(", ", "rollout: {", "}");
        canary.ifPresent(wave -> rollout.add("waves: [" + wave.yaml() + "]"));
        if (slots != Policy.EVERY) {
            rollout.add("maxInFlight: " + slots);
        }
        return rollout.add("soak: " + (soaks ? "500ms" : "0s")).toString();
    }
}
