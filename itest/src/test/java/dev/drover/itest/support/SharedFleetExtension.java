package dev.drover.itest.support;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;

import dev.drover.sandbox.ClusterVersions;
import java.util.List;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

/**
 * Gives all test classes of a JVM one {@link TestFleet}, which JUnit closes at the end, and prints the logs on a
 * failure. The fleet idles while a class runs one of its own, which costs less than starting it again.
 * A class with {@link KubernetesVersions} gets a fleet of its own.
 */
public final class SharedFleetExtension
        implements ParameterResolver, TestExecutionExceptionHandler, LifecycleMethodExecutionExceptionHandler {
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(SharedFleetExtension.class);

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == TestFleet.class;
    }

    @Override
    public TestFleet resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return fleet(context);
    }

    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        TestFleet fleet = fleet(context);
        System.err.printf("Drover's log during %s:%n%s%n", context.getDisplayName(), fleet.drover.log());
        fleet.agents().forEach((edge, agent) -> System.err.printf("The agent of %s:%n%s%n", edge, agent.log()));
        System.err.println(fleet.hub.kubectl("get", "drover", "--output=wide").out());
        System.err.println(fleet.hub
                .kubectl("get", "drover", "--output=jsonpath={..problems}")
                .out());
        throw failure;
    }

    @Override
    public void handleBeforeEachMethodExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        handleTestExecutionException(context, failure);
    }

    static TestFleet fleet(ExtensionContext context) {
        ExtensionContext outermost = outermostClass(context);
        return findAnnotation(outermost.getElement(), KubernetesVersions.class)
                .map(chosen -> fleetIn(outermost.getStore(NAMESPACE), chosen.value()))
                .orElseGet(() -> fleetIn(sessionStore(context), versionsProperty()));
    }

    private static TestFleet fleetIn(ExtensionContext.Store store, String... versions) {
        return store.getOrComputeIfAbsent(
                List.of(versions), key -> new TestFleet(ClusterVersions.of(versions)), TestFleet.class);
    }

    /** Returns the versions of a property such as {@code -Dit.kubernetes=1.32.3,hub=1.29.4}. */
    private static String[] versionsProperty() {
        String choices = System.getProperty("it.kubernetes", "");
        return choices.isEmpty() ? new String[0] : choices.split(",");
    }

    private static ExtensionContext outermostClass(ExtensionContext context) {
        return context.getParent()
                .filter(parent -> parent.getTestClass().isPresent())
                .map(SharedFleetExtension::outermostClass)
                .orElse(context);
    }

    /** With several forks each class is a run of its own, whose root store is closed after it. The session lasts. */
    private static ExtensionContext.Store sessionStore(ExtensionContext context) {
        return context.getStore(ExtensionContext.StoreScope.LAUNCHER_SESSION, NAMESPACE);
    }
}
