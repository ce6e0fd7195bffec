package dev.drover.itest.support;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Gives a test the pull edges that {@link PullEdges} names, or else those of {@code -Dit.pull=edge-1,edge-2}. */
public final class PullModeExtension implements ExecutionCondition, BeforeEachCallback {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return findAnnotation(context.getElement(), PushOnly.class)
                .filter(mark -> !pullEdges(context).isEmpty())
                .map(mark -> ConditionEvaluationResult.disabled(mark.value()))
                .orElseGet(() -> ConditionEvaluationResult.enabled("it can run in this mode"));
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        SharedFleetExtension.fleet(context).setPullEdges(pullEdges(context));
    }

    private static List<String> pullEdges(ExtensionContext context) {
        return findAnnotation(context.getRequiredTestClass(), PullEdges.class, context.getEnclosingTestClasses())
                .map(pull -> List.of(pull.value()))
                .or(PullModeExtension::pullEdgesProperty)
                .orElse(List.of());
    }

    /** Returns the edges that {@code -Dit.pull} names, if that property is set. */
    public static Optional<List<String>> pullEdgesProperty() {
        return Optional.ofNullable(System.getProperty("it.pull"))
                .map(names -> names.isEmpty() ? List.of() : List.of(names.split(",")));
    }
}
