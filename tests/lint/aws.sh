#!/usr/bin/env bash
# Checks the stack's template against CloudFormation's schemas.
set -euo pipefail
cd "$(dirname "$0")/../.."

rig="${SHOPWRIGHT_CACHE:?set SHOPWRIGHT_CACHE, or run ./dev test}/rig/python"
export SAM_CLI_TELEMETRY=0 __SAM_CLI_APP_DIR="$rig/sam-settings" AWS_EC2_METADATA_DISABLED=true
export AWS_ENDPOINT_URL=http://127.0.0.1:9 AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test
"$rig/sam/bin/sam" validate --lint --region us-east-1
