package dev.drover.itest;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;

import java.util.List;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Gives a test the pull edges that {@link Pull} names, or else those of {@code -Dit.pull=edge-1,edge-2}. */
final class Modes implements ExecutionCondition, BeforeEachCallback {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return findAnnotation(context.getElement(), PushOnly.class)
                .filter(mark -> !pullEdges(context).isEmpty())
                .map(mark -> ConditionEvaluationResult.disabled(mark.value()))
                .orElseGet(() -> ConditionEvaluationResult.enabled("it can run in this mode"));
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        SharedFleet.fleet(context).pullOnly(pullEdges(context));
    }

    private static List<String> pullEdges(ExtensionContext context) {
        String asked = System.getProperty("it.pull", "");
        return findAnnotation(context.getRequiredTestClass(), Pull.class, context.getEnclosingTestClasses())
                .map(pull -> List.of(pull.value()))
                .orElseGet(() -> asked.isEmpty() ? List.of() : List.of(asked.split(",")));
    }
}
