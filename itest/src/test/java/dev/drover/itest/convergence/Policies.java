package dev.drover.itest.convergence;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Draws policies. They overlap often, and none selects anything outside the test's own names and labels. */
record Policies(Dice dice, List<String> edges) {
    static final List<String> NAMES = List.of("alpha", "beta", "gamma", "delta", "omega");
    static final List<String> REGIONS = List.of("eu", "us");

    private static final List<Sort> NAMESPACED =
            List.of(Sort.values()).stream().filter(Sort::isNamespaced).toList();

    Policy draw(String name, int born) {
        return new Policy(name, born, reach(), rules(), terms(), staging());
    }

    /** Draws one part anew. */
    Policy edit(Policy old) {
        int part = dice.between(0, 3);
        return new Policy(
                old.name(),
                old.born(),
                part == 0 ? reach() : old.reach(),
                part == 1 ? rules() : old.rules(),
                part == 2 ? terms() : old.terms(),
                part == 3 ? staging() : old.staging());
    }

    private Policy.Reach reach() {
        return new Policy.Reach(
                ofEdges(),
                dice.oneIn(3) ? dice.between(1, 2) : Policy.EVERY,
                dice.oneIn(2),
                dice.oneIn(2),
                dice.oneIn(3));
    }

    private Staging staging() {
        return dice.oneIn(2)
                ? Staging.NONE
                : new Staging(
                        dice.oneIn(3) ? dice.pick(NAMES) : "",
                        dice.oneIn(2) ? Optional.of(ofEdges()) : Optional.empty(),
                        dice.oneIn(2) ? dice.between(1, 2) : Policy.EVERY,
                        dice.oneIn(2));
    }

    private Selector ofEdges() {
        return switch (dice.between(0, 4)) {
            case 0 -> new Selector(Selector.Test.IS, "region", dice.pick(REGIONS));
            case 1 -> new Selector(Selector.Test.IS, "name", dice.pick(edges));
            case 2 -> new Selector(Selector.Test.IS_NOT, "name", dice.pick(edges));
            default -> Selector.ALL;
        };
    }

    private List<Rule> rules() {
        return dice.oneIn(2) ? List.of(rule()) : List.of(rule(), rule());
    }

    private Rule rule() {
        List<String> any = List.of();
        List<Sort> anyKind = List.of();
        Optional<Selector> none = Optional.empty();
        List<String> namespace = List.of(dice.pick(Items.NAMESPACES));
        List<Sort> kinds = List.of(dice.pick(NAMESPACED), dice.pick(NAMESPACED)).stream()
                .distinct()
                .toList();
        Optional<Selector> team = Optional.of(new Selector(Selector.Test.IS, Items.TEAM, dice.pick(Items.TEAMS)));
        Optional<Selector> shipped = Optional.of(new Selector(Selector.Test.EXISTS, Items.SHIP, ""));
        return switch (dice.between(0, 7)) {
            case 0 -> new Rule(kinds, any, any, none, none);
            case 1 -> new Rule(anyKind, any, any, team, none);
            case 2 -> new Rule(anyKind, any, any, none, team);
            case 3 -> new Rule(anyKind, namespace, any, none, shipped);
            case 4 -> new Rule(kinds, any, List.of(dice.pick(Items.NAMES)), shipped, none);
            case 5 -> new Rule(List.of(Sort.CLUSTER_ROLE, Sort.DEPLOYMENT), any, any, none, team);
            default -> new Rule(anyKind, namespace, any, none, none);
        };
    }

    private Policy.Terms terms() {
        List<Tweak> tweaks = new ArrayList<>();
        while (tweaks.size() < 3 && dice.oneIn(2)) {
            tweaks.add(new Tweak(ofEdges(), dice.pick(List.of(Tweak.Form.values())), dice.between(1, 3)));
        }
        Removal removal = dice.oneIn(5) ? Removal.ORPHAN : Removal.DELETE;
        return new Policy.Terms(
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
