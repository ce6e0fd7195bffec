package dev.drover.dialect.kubestellar.cel;

import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExpr.CelMutableCall;
import dev.cel.common.ast.CelMutableExprConverter;
import dev.cel.common.navigation.CelNavigableMutableExpr;
import dev.cel.common.types.CelType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.drover.core.DroverException;
import java.util.List;
import java.util.Map;

/** One compiled CEL expression of a StatusCollector, which is evaluated under a {@link CelCostLimiter}. */
final class CelExpression {
    static final int MAX_LENGTH = 4096;
    static final int MAX_NESTING = 32;

    private static final CelType OBJECT = MapType.create(SimpleType.STRING, SimpleType.DYN);

    /** Not the newer planner: the cost limiter relies on how this interpreter reports each node and absorbs errors. */
    @SuppressWarnings("deprecation")
    private static final Cel CEL = CelFactory.legacyCelBuilder()
            .setOptions(CelOptions.current()
                    .enableHeterogeneousNumericComparisons(true)
                    .maxExpressionCodePointSize(MAX_LENGTH)
                    .maxParseRecursionDepth(MAX_NESTING)
                    .build())
            .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
            .addVar("obj", OBJECT)
            .addVar("returned", OBJECT)
            .addVar("inventory", OBJECT)
            .addVar("propagation", OBJECT)
            .build();

    private final CelRuntime.Program program;
    private final Map<Long, CelNodeCost> costs;

    private CelExpression(CelAbstractSyntaxTree checked) throws CelEvaluationException {
        this.program = CEL.createProgram(checked);
        this.costs = CelNodeCost.allIn(checked.getExpr());
    }

    /** Throws a DroverException that describes the first error in the source. */
    static CelExpression compile(String source) {
        try {
            return new CelExpression(
                    CEL.check(withDynamicRanges(CEL.parse(source).getAst())).getAst());
        } catch (CelValidationException e) {
            CelIssue issue = e.getErrors().get(0);
            int line = issue.getSourceLocation().getLine();
            int column = issue.getSourceLocation().getColumn() + 1;
            String place = line > 0 ? "line " + line + ", column " + column + ": " : "";
            throw new DroverException(place + issue.getMessage(), e);
        } catch (CelEvaluationException | RuntimeException | StackOverflowError e) {
            throw new DroverException("the expression cannot be compiled: " + e, e);
        }
    }

    /** Throws a DroverException if the expression fails, or exceeds a cost limit. */
    Object evaluate(Map<String, Object> variables, CelCostLimiter limiter) {
        limiter.start(costs);
        try {
            Object value = program.trace(variables, limiter::count);
            limiter.requireWithinLimits();
            return value;
        } catch (CelEvaluationException e) {
            limiter.countFailure();
            throw new DroverException(String.valueOf(e.getMessage()), e);
        } catch (StackOverflowError e) {
            limiter.countFailure();
            throw new DroverException("the expression is nested too deeply to be evaluated", e);
        }
    }

    /**
     * Wraps what each macro ranges over in dyn(). Otherwise a chain of {@code map(x, {x: x})} doubles its type at every
     * link, and the checker, which has no budget, never ends. The variables are dynamic anyway.
     */
    private static CelAbstractSyntaxTree withDynamicRanges(CelAbstractSyntaxTree parsed) {
        CelMutableExpr root = CelMutableExprConverter.fromCelExpr(parsed.getExpr());
        List<CelMutableExpr> nodes = CelNavigableMutableExpr.fromExpr(root)
                .allNodes()
                .map(CelNavigableMutableExpr::expr)
                .toList();
        long id = nodes.stream().mapToLong(CelMutableExpr::id).max().orElse(0) + MAX_LENGTH;
        for (CelMutableExpr node : nodes) {
            if (node.getKind() == CelExpr.ExprKind.Kind.COMPREHENSION) {
                CelMutableExpr range = node.comprehension().iterRange();
                node.comprehension().setIterRange(CelMutableExpr.ofCall(++id, CelMutableCall.create("dyn", range)));
            }
        }
        return CelAbstractSyntaxTree.newParsedAst(CelMutableExprConverter.fromMutableExpr(root), parsed.getSource());
    }
}
