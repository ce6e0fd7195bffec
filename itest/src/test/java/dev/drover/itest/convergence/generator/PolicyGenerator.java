package dev.drover.itest.convergence.generator;

import dev.drover.itest.convergence.model.ExpectedRemoval;
import dev.drover.itest.convergence.model.ModelOverride;
import dev.drover.itest.convergence.model.ModelPolicy;
import dev.drover.itest.convergence.model.ModelRollout;
import dev.drover.itest.convergence.model.ModelRule;
import dev.drover.itest.convergence.model.ModelSelector;
import dev.drover.itest.convergence.model.TestKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Generates policies that overlap often, and that select nothing outside the test's own names and labels. */
record PolicyGenerator(SeededRandom random, SeededRandom ofWindows, List<String> edges) {
    static final List<String> NAMES = List.of("alpha", "beta", "gamma", "delta", "omega");
    static final List<String> REGIONS = List.of("eu", "us");

    private static final List<TestKind> NAMESPACED =
            List.of(TestKind.values()).stream().filter(TestKind::isNamespaced).toList();

    ModelPolicy generate(String name, int createdAtStep) {
        return new ModelPolicy(name, createdAtStep, clusterChoice(), rules(), options(), rollout());
    }

    /** Replaces one part of a policy at random. */
    ModelPolicy edit(ModelPolicy old) {
        int part = random.between(0, 3);
        return new ModelPolicy(
                old.name(),
                old.createdAtStep(),
                part == 0 ? clusterChoice() : old.clusterChoice(),
                part == 1 ? rules() : old.rules(),
                part == 2 ? options() : old.options(),
                part == 3 ? rollout() : old.rollout());
    }

    private ModelPolicy.ClusterChoice clusterChoice() {
        return new ModelPolicy.ClusterChoice(
                ofEdges(),
                random.oneIn(3) ? random.between(1, 2) : ModelPolicy.EVERY,
                random.oneIn(2),
                random.oneIn(2),
                random.oneIn(3));
    }

    private ModelRollout rollout() {
        return random.oneIn(2)
                ? ModelRollout.NONE
                : new ModelRollout(
                        random.oneIn(3) ? random.pick(NAMES) : "",
                        random.oneIn(2) ? Optional.of(ofEdges()) : Optional.empty(),
                        random.oneIn(2) ? random.between(1, 2) : ModelPolicy.EVERY,
                        random.oneIn(2),
                        ofWindows.oneIn(2));
    }

    private ModelSelector ofEdges() {
        return switch (random.between(0, 4)) {
            case 0 -> new ModelSelector(ModelSelector.Test.IS, "region", random.pick(REGIONS));
            case 1 -> new ModelSelector(ModelSelector.Test.IS, "name", random.pick(edges));
            case 2 -> new ModelSelector(ModelSelector.Test.IS_NOT, "name", random.pick(edges));
            default -> ModelSelector.ALL;
        };
    }

    private List<ModelRule> rules() {
        return random.oneIn(2) ? List.of(rule()) : List.of(rule(), rule());
    }

    private ModelRule rule() {
        List<String> any = List.of();
        List<TestKind> anyKind = List.of();
        Optional<ModelSelector> none = Optional.empty();
        List<String> namespace = List.of(random.pick(ObjectGenerator.NAMESPACES));
        List<TestKind> kinds = List.of(random.pick(NAMESPACED), random.pick(NAMESPACED)).stream()
                .distinct()
                .toList();
        Optional<ModelSelector> team = Optional.of(
                new ModelSelector(ModelSelector.Test.IS, ObjectGenerator.TEAM, random.pick(ObjectGenerator.TEAMS)));
        Optional<ModelSelector> shipped =
                Optional.of(new ModelSelector(ModelSelector.Test.EXISTS, ObjectGenerator.SHIP, ""));
        return switch (random.between(0, 7)) {
            case 0 -> new ModelRule(kinds, any, any, none, none);
            case 1 -> new ModelRule(anyKind, any, any, team, none);
            case 2 -> new ModelRule(anyKind, any, any, none, team);
            case 3 -> new ModelRule(anyKind, namespace, any, none, shipped);
            case 4 -> new ModelRule(kinds, any, List.of(random.pick(ObjectGenerator.NAMES)), shipped, none);
            case 5 -> new ModelRule(List.of(TestKind.CLUSTER_ROLE, TestKind.DEPLOYMENT), any, any, none, team);
            default -> new ModelRule(anyKind, namespace, any, none, none);
        };
    }

    private ModelPolicy.Options options() {
        List<ModelOverride> overrides = new ArrayList<>();
        while (overrides.size() < 3 && random.oneIn(2)) {
            overrides.add(new ModelOverride(
                    ofEdges(), random.pick(List.of(ModelOverride.Form.values())), random.between(1, 3)));
        }
        ExpectedRemoval removal = random.oneIn(5) ? ExpectedRemoval.ORPHAN : ExpectedRemoval.DELETE;
        return new ModelPolicy.Options(
                random.oneIn(3),
                removal,
                random.oneIn(7),
                random.oneIn(7),
                random.oneIn(2),
                random.oneIn(3),
                random.oneIn(2),
                List.copyOf(overrides));
    }
}
