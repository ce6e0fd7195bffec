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

/** Draws policies. They overlap often, and none selects anything outside the test's own names and labels. */
record PolicyGenerator(SeededRandom dice, List<String> edges) {
    static final List<String> NAMES = List.of("alpha", "beta", "gamma", "delta", "omega");
    static final List<String> REGIONS = List.of("eu", "us");

    private static final List<TestKind> NAMESPACED =
            List.of(TestKind.values()).stream().filter(TestKind::isNamespaced).toList();

    ModelPolicy draw(String name, int born) {
        return new ModelPolicy(name, born, reach(), rules(), terms(), staging());
    }

    /** Draws one part anew. */
    ModelPolicy edit(ModelPolicy old) {
        int part = dice.between(0, 3);
        return new ModelPolicy(
                old.name(),
                old.born(),
                part == 0 ? reach() : old.reach(),
                part == 1 ? rules() : old.rules(),
                part == 2 ? terms() : old.terms(),
                part == 3 ? staging() : old.staging());
    }

    private ModelPolicy.Reach reach() {
        return new ModelPolicy.Reach(
                ofEdges(),
                dice.oneIn(3) ? dice.between(1, 2) : ModelPolicy.EVERY,
                dice.oneIn(2),
                dice.oneIn(2),
                dice.oneIn(3));
    }

    private ModelRollout staging() {
        return dice.oneIn(2)
                ? ModelRollout.NONE
                : new ModelRollout(
                        dice.oneIn(3) ? dice.pick(NAMES) : "",
                        dice.oneIn(2) ? Optional.of(ofEdges()) : Optional.empty(),
                        dice.oneIn(2) ? dice.between(1, 2) : ModelPolicy.EVERY,
                        dice.oneIn(2));
    }

    private ModelSelector ofEdges() {
        return switch (dice.between(0, 4)) {
            case 0 -> new ModelSelector(ModelSelector.Test.IS, "region", dice.pick(REGIONS));
            case 1 -> new ModelSelector(ModelSelector.Test.IS, "name", dice.pick(edges));
            case 2 -> new ModelSelector(ModelSelector.Test.IS_NOT, "name", dice.pick(edges));
            default -> ModelSelector.ALL;
        };
    }

    private List<ModelRule> rules() {
        return dice.oneIn(2) ? List.of(rule()) : List.of(rule(), rule());
    }

    private ModelRule rule() {
        List<String> any = List.of();
        List<TestKind> anyKind = List.of();
        Optional<ModelSelector> none = Optional.empty();
        List<String> namespace = List.of(dice.pick(ObjectGenerator.NAMESPACES));
        List<TestKind> kinds = List.of(dice.pick(NAMESPACED), dice.pick(NAMESPACED)).stream()
                .distinct()
                .toList();
        Optional<ModelSelector> team = Optional.of(
                new ModelSelector(ModelSelector.Test.IS, ObjectGenerator.TEAM, dice.pick(ObjectGenerator.TEAMS)));
        Optional<ModelSelector> shipped =
                Optional.of(new ModelSelector(ModelSelector.Test.EXISTS, ObjectGenerator.SHIP, ""));
        return switch (dice.between(0, 7)) {
            case 0 -> new ModelRule(kinds, any, any, none, none);
            case 1 -> new ModelRule(anyKind, any, any, team, none);
            case 2 -> new ModelRule(anyKind, any, any, none, team);
            case 3 -> new ModelRule(anyKind, namespace, any, none, shipped);
            case 4 -> new ModelRule(kinds, any, List.of(dice.pick(ObjectGenerator.NAMES)), shipped, none);
            case 5 -> new ModelRule(List.of(TestKind.CLUSTER_ROLE, TestKind.DEPLOYMENT), any, any, none, team);
            default -> new ModelRule(anyKind, namespace, any, none, none);
        };
    }

    private ModelPolicy.Terms terms() {
        List<ModelOverride> tweaks = new ArrayList<>();
        while (tweaks.size() < 3 && dice.oneIn(2)) {
            tweaks.add(
                    new ModelOverride(ofEdges(), dice.pick(List.of(ModelOverride.Form.values())), dice.between(1, 3)));
        }
        ExpectedRemoval removal = dice.oneIn(5) ? ExpectedRemoval.ORPHAN : ExpectedRemoval.DELETE;
        return new ModelPolicy.Terms(
                dice.oneIn(3),
                removal,
                dice.oneIn(7),
                dice.oneIn(7),
                dice.oneIn(2),
                dice.oneIn(3),
                dice.oneIn(2),
                List.copyOf(tweaks));
    }
}
