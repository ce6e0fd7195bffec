package dev.drover.dialect.kubestellar.cel;

import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.CelCall;
import dev.cel.common.ast.CelExpr.CelComprehension;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Says how the value of one node of a CEL expression is used, so that {@link CelCostLimiter} can charge in advance.
 *
 * @param next the id of the node that is reported right after this one unless it fails, or {@link #ANY}
 * @param haystack for a needle or pattern, the id of the node whose text is searched
 */
record CelNodeCost(Role role, long next, long haystack) {
    static final long ANY = -1;

    enum Role {
        /** The value is passed on or indexed, at a cost that does not depend on its size. */
        PASSED,
        /** The whole value is copied, compared or printed. */
        READ,
        /** A string is scanned; a list or map knows its size. */
        MEASURED,
        /** On the right of {@code in}: a list is scanned, a map is not. */
        SEARCHED,
        /** The value is a key of a map that is being built. */
        KEY,
        CONDITION,
        RANGE,
        /** The text of contains or matches, which comes before the {@link #NEEDLE} or {@link #PATTERN}. */
        HAYSTACK,
        NEEDLE,
        PATTERN
    }

    /** Classifies every node of an expression, by node id. */
    static Map<Long, CelNodeCost> allIn(CelExpr root) {
        Map<Long, CelNodeCost> costs = new HashMap<>();
        visit(root, Role.READ, ANY, costs);
        return Map.copyOf(costs);
    }

    private static void visit(CelExpr node, Role role, long next, Map<Long, CelNodeCost> costs) {
        // A macro's list grows in place. No expression can name it, since no identifier starts with @.
        boolean isAccumulator = node.identOrDefault().name().startsWith("@");
        costs.put(node.id(), new CelNodeCost(isAccumulator ? Role.PASSED : role, next, ANY));
        switch (node.getKind()) {
            case SELECT -> visit(node.select().operand(), Role.PASSED, node.id(), costs);
            case CALL -> visitCall(node, costs);
            case LIST -> node.list().elements().forEach(element -> visit(element, Role.READ, ANY, costs));
            case STRUCT -> node.struct().entries().forEach(entry -> visit(entry.value(), Role.READ, ANY, costs));
            case MAP ->
                node.map().entries().forEach(entry -> {
                    visit(entry.key(), Role.KEY, ANY, costs);
                    visit(entry.value(), Role.READ, ANY, costs);
                });
            case COMPREHENSION -> {
                CelComprehension loop = node.comprehension();
                visit(loop.iterRange(), Role.RANGE, ANY, costs);
                for (CelExpr part : List.of(loop.accuInit(), loop.loopCondition(), loop.loopStep(), loop.result())) {
                    visit(part, Role.PASSED, ANY, costs);
                }
            }
            default -> {}
        }
    }

    private static void visitCall(CelExpr node, Map<Long, CelNodeCost> costs) {
        CelCall call = node.call();
        List<CelExpr> operands = new ArrayList<>();
        call.target().ifPresent(operands::add);
        operands.addAll(call.args());
        for (int index = 0; index < operands.size(); index++) {
            long next = index == operands.size() - 1 ? node.id() : ANY;
            Role role = role(call.function(), index == 0);
            CelExpr operand = operands.get(index);
            visit(operand, role, next, costs);
            if (role == Role.NEEDLE || role == Role.PATTERN) {
                long haystack = operands.get(0).id();
                costs.put(operand.id(), new CelNodeCost(role, next, haystack));
            }
        }
    }

    private static Role role(String function, boolean isFirst) {
        return switch (function) {
            case "_&&_", "_||_" -> Role.CONDITION;
            case "_?_:_" -> isFirst ? Role.CONDITION : Role.PASSED;
            case "dyn", "type" -> Role.PASSED;
            case "size" -> Role.MEASURED;
            case "_[_]" -> isFirst ? Role.PASSED : Role.READ;
            case "@in" -> isFirst ? Role.READ : Role.SEARCHED;
            case "contains" -> isFirst ? Role.HAYSTACK : Role.NEEDLE;
            case "matches" -> isFirst ? Role.HAYSTACK : Role.PATTERN;
            default -> Role.READ;
        };
    }
}
