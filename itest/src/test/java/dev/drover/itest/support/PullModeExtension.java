package dev.drover.itest.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;

import dev.drover.core.TransportType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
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

    private static Map<String, TransportType> pullEdges(ExtensionContext context) {
        return findAnnotation(context.getRequiredTestClass(), PullEdges.class, context.getEnclosingTestClasses())
                .map(pull -> transports(List.of(pull.value()), List.of(pull.gateway()), pull.isFixed()))
                .orElseGet(() -> transports(pullEdgesProperty().orElse(List.of()), List.of(), false));
    }

    /** The transport of each pull edge: the given one, unless {@code -Dit.transport} names one for all. */
    public static Map<String, TransportType> transports(List<String> mailbox, List<String> gateway, boolean isFixed) {
        Map<String, TransportType> transports = new TreeMap<>();
        mailbox.forEach(edge -> transports.put(edge, TransportType.PULL));
        gateway.forEach(edge -> transports.put(edge, TransportType.GATEWAY));

        String forAll = transportProperty();
        if (!forAll.isEmpty() && !isFixed) {
            transports.replaceAll(
                    (edge, usual) -> forAll.equals("gateway") ? TransportType.GATEWAY : TransportType.PULL);
        }
        return transports;
    }

    public static String transportProperty() {
        String transport = System.getProperty("it.transport", "");
        assertThat(transport).as("it.transport").isIn("", "gateway", "mailbox");
        return transport;
    }

    /** Returns the edges that {@code -Dit.pull} names, if that property is set. */
    public static Optional<List<String>> pullEdgesProperty() {
        return Optional.ofNullable(System.getProperty("it.pull"))
                .map(names -> names.isEmpty() ? List.of() : List.of(names.split(",")));
    }
}
