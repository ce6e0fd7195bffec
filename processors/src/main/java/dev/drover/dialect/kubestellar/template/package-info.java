/** The subset of Go's text/template that KubeStellar's copies may use. The routes in render.yaml expand it. */
package dev.drover.dialect.kubestellar.template;
