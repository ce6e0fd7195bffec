package dev.drover;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks the package rules that docs/architecture.md states. */
class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/cli/") && !location.contains("/sandbox/"))
            .importPackages("dev.drover");

    /** Every package. A package may import only those before it, so there can be no cycle. */
    private static final List<String> LAYERS = List.of("""
            core core.fields core.team core.copy spi
            placement.rules render.rules report.rules delivery.fields delivery.rules rollout.rules safety.rules
            status.rules monitor.rules collect.rules
            kube kube.auth kube.http kube.config kube.watch kube.api kube.leader settings ledger
            state.table state camel.contract camel.queue camel.step
            placement hub render restart report gate revision rollout safety delivery edge.watch edge push
            pull.format pull.cache gateway.api pull.gateway.protocol pull.hub pull.gateway pull.agent
            gateway.access gateway.proxy gateway.server gateway.client
            collect status policy dialect monitor.history monitor monitor.web
            preview preview.explain kamelet camel app
            dialect.drover dialect.kcp dialect.kubestellar.template dialect.kubestellar.cel dialect.kubestellar
            """.strip().split("\\s+"));

    private static final String[] VALUES_AND_RULES = {
        "dev.drover.core..", "dev.drover.spi", "dev.drover.*.rules", "dev.drover.delivery.fields"
    };

    private static Stream<JavaClass> topLevelClasses() {
        return SOURCE.stream()
                .filter(JavaClass::isTopLevelClass)
                .filter(type -> !type.getSimpleName().equals("package-info"));
    }

    private static int layerOf(JavaClass type) {
        return LAYERS.indexOf(type.getPackageName().replaceFirst("^dev\\.drover\\.", ""));
    }

    @Test
    void everyPackageHasALayer() {
        assertThat(topLevelClasses().filter(type -> layerOf(type) < 0)).isEmpty();
    }

    @Test
    void aPackageImportsOnlyThePackagesBeforeIt() {
        assertThat(SOURCE.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> layerOf(use.getTargetClass()) > layerOf(use.getOriginClass()))
                        .map(use -> use.getOriginClass().getSimpleName() + " imports "
                                + use.getTargetClass().getSimpleName())
                        .distinct())
                .isEmpty();
    }

    @Test
    void noPackageHasOverThirtyClasses() {
        assertThat(topLevelClasses().collect(groupingBy(JavaClass::getPackageName, counting())))
                .allSatisfy((name, count) -> assertThat(count).as(name).isLessThanOrEqualTo(30));
    }

    @Test
    void noTwoClassesShareASimpleName() {
        assertThat(topLevelClasses().map(JavaClass::getSimpleName).collect(groupingBy(Function.identity(), counting())))
                .allSatisfy((name, count) -> assertThat(count).as(name).isOne());
    }

    @Test
    void rulesImportOnlyValuesAndOtherRules() {
        noClasses()
                .that()
                .resideInAnyPackage(VALUES_AND_RULES)
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAPackage("dev.drover..")
                        .and(JavaClass.Predicates.resideOutsideOfPackages(VALUES_AND_RULES)))
                .check(SOURCE);
    }

    @Test
    void aDialectImportsOnlyValuesAndRules() {
        noClasses()
                .that()
                .resideInAPackage("dev.drover.dialect.*..")
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAPackage("dev.drover..")
                        .and(JavaClass.Predicates.resideOutsideOfPackage("dev.drover.dialect.*.."))
                        .and(JavaClass.Predicates.resideOutsideOfPackages(VALUES_AND_RULES)))
                .check(SOURCE);
    }

    @Test
    void rulesCachesAndDialectsDoNoInputOrOutput() {
        noClasses()
                .that()
                .resideInAnyPackage(VALUES_AND_RULES)
                .or()
                .resideInAnyPackage("dev.drover.state", "dev.drover.dialect.*..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.fabric8.kubernetes..", "io.vertx..", "java.net..", "java.nio.file..", "org.slf4j..")
                .check(SOURCE);
    }

    @Test
    void onlyBeansEndpointsAndApplicationsImportCamel() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.drover.camel..", "dev.drover.app")
                .and()
                .haveNameNotMatching(".*Bean(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.camel..")
                .check(SOURCE);
    }

    @Test
    void noStateIsStatic() {
        fields().that().areStatic().should().beFinal().check(SOURCE);
    }
}
