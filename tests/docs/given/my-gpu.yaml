extends: h100
sms: 108
