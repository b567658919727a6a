apiVersion: v2
name: baleen
description: A crawl fleet that gives AI agents only web pages that passed a prompt-injection scan
type: application
version: 0.1.0
appVersion: "0.1.0"
# The disruption budgets use unhealthyPodEvictionPolicy.
kubeVersion: ">=1.27.0-0"
